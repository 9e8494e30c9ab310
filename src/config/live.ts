import { dirname, resolve } from "node:path";
import defaultFile from "../../embedded/config.yaml" with { type: "text" };
import { messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { unlessNotFound } from "../disk/absent.ts";
import { writeAtomically } from "../disk/write.ts";
import { type Dirs, paths } from "./dirs.ts";
import { childEnvironment, namesInclude } from "./environment.ts";
import { loadConfig, loadStrictly, readConfigFile } from "./load.ts";
import { applyChanges, changesIn } from "./patch.ts";
import type { Config } from "./settings.ts";
import { watchDirectory } from "./watch.ts";

const ESSENTIAL_VARIABLES = Deno.build.os === "windows" ? ["PATH", "SystemRoot"] : ["PATH"];

/** Settings that are valid, but will not do what their author expects. */
export function configWarnings(config: Config, own: Record<string, string>): string[] {
  const { notify } = config;
  const [hasStates, hasCommand] = [notify.on.length > 0, notify.command.length > 0];
  const passed = Object.keys(childEnvironment(config.environment, own));
  const checks: [applies: boolean, warning: string][] = [
    [
      config.delete_remote_branch_on_archive && !config.delete_empty_branch_on_archive,
      "delete_remote_branch_on_archive has no effect while delete_empty_branch_on_archive is off",
    ],
    [hasStates && !hasCommand, "notify.on has no effect without notify.command"],
    [hasCommand && !hasStates, "notify.command has no effect without notify.on"],
    ...ESSENTIAL_VARIABLES.map((name): [boolean, string] => [
      // An image brings its own.
      !namesInclude(passed, name) && config.container.image === "",
      `steps will have no ${name}; add it to environment.inherit or environment.set`,
    ]),
  ];
  return checks.filter(([applies]) => applies).map(([, warning]) => warning);
}

const FILE_MODE = 0o600;

/**
 * The settings in force, kept in step with config.yaml. A reload and a patch each read and apply
 * the file without yielding, so neither can undo the other.
 */
export class LiveConfig implements Disposable {
  readonly #listeners: (() => void)[] = [];
  readonly #watches = new Map<string, Disposable>();
  #current: Config;
  /** The warnings that still apply, each of which is logged only when it first does. */
  #warnings: string[] = [];

  static open(dirs: Dirs, log: Logger): LiveConfig {
    const file = paths(dirs).configFile;
    Deno.mkdirSync(dirs.config, { recursive: true, mode: 0o700 });
    if (!exists(file)) writeAtomically(file, defaultFile, FILE_MODE);
    for (const path of [dirs.config, file]) makePrivate(path, log);
    return new LiveConfig(file, log);
  }

  private constructor(readonly file: string, private readonly log: Logger) {
    this.#current = loadStrictly(file, readConfigFile(file));
    this.#watch();
    this.#logEnvironment();
    this.#adopt(this.#current);
  }

  get current(): Config {
    return this.#current;
  }

  /** What the file says at this moment or, if it does not load, what is in force. */
  get saved(): Config {
    try {
      return loadConfig(this.file, readConfigFile(this.file)).config;
    } catch {
      return this.#current;
    }
  }

  /** Why the file, as it is now, cannot be put in force. */
  fault(): string | undefined {
    try {
      loadConfig(this.file, readConfigFile(this.file));
    } catch (error) {
      return messageOf(error);
    }
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Edits the file and puts the result in force, or throws and changes nothing. */
  patch(json: unknown): Config {
    const changes = changesIn(json);
    if (changes.length === 0) return this.#current;
    const edited = applyChanges(this.file, readConfigFile(this.file), changes);
    const config = loadStrictly(this.file, edited);
    const target = followLinks(this.file);
    Deno.mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeAtomically(target, edited, FILE_MODE);
    this.#adopt(config);
    return this.#current;
  }

  [Symbol.dispose](): void {
    for (const watch of this.#watches.values()) watch[Symbol.dispose]();
    this.#watches.clear();
  }

  /** A config.yaml that links into a dotfiles repository is edited over there. */
  #watch(): void {
    const wanted = new Set([dirname(this.file), dirname(followLinks(this.file))]);
    for (const [dir, watch] of this.#watches) {
      if (wanted.delete(dir)) continue;
      watch[Symbol.dispose]();
      this.#watches.delete(dir);
    }
    for (const dir of wanted) this.#watches.set(dir, watchDirectory(dir, () => this.#reload()));
  }

  #reload(): void {
    this.#watch();
    try {
      const { config, templateFault } = loadConfig(this.file, readConfigFile(this.file));
      if (!templateFault) return this.#adopt(config);
      const { branch_template } = this.#current;
      this.#adopt({ ...config, branch_template }, [`${templateFault.message}; the old one stays`]);
    } catch (error) {
      const warning = `config reload failed, so the previous settings stay: ${messageOf(error)}`;
      this.#warn([...this.#warnings, warning]);
    }
  }

  #adopt(next: Config, warnings: string[] = []): void {
    const previous = this.#current;
    const { listen } = previous;
    const config = { ...next, listen };
    this.#warn([
      ...warnings,
      ...next.listen === listen ? [] : [`listen changes to ${next.listen} only after a restart`],
      ...configWarnings(config, Deno.env.toObject()),
    ]);
    if (same(config, previous)) return;
    this.#current = config;
    this.log.info("config reloaded", { path: this.file });
    if (!same(config.environment, previous.environment)) this.#logEnvironment();
    for (const listener of this.#listeners) listener();
  }

  #warn(warnings: string[]): void {
    for (const warning of warnings) if (!this.#warnings.includes(warning)) this.log.warn(warning);
    this.#warnings = [...new Set(warnings)];
  }

  /** Names only: the values may be secrets. */
  #logEnvironment(): void {
    const { inherit, unset, set } = this.#current.environment;
    const names = { inherit: String(inherit), unset: unset.join(), set: Object.keys(set).join() };
    this.log.info("step environment", names);
  }
}

function same(a: object, b: object): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** A link counts even when it leads nowhere, so that it is never overwritten. */
function exists(path: string): boolean {
  return unlessNotFound(() => Deno.lstatSync(path)) !== undefined;
}

/** Where `path` leads, even if nothing is there yet. */
function followLinks(path: string, hopsLeft = 40): string {
  try {
    const next = resolve(Deno.realPathSync(dirname(path)), Deno.readLinkSync(path));
    return hopsLeft > 0 ? followLinks(next, hopsLeft - 1) : path;
  } catch {
    return path;
  }
}

/** `environment.set` may hold secrets. A read-only or foreign file is no reason not to start. */
function makePrivate(path: string, log: Logger): void {
  if (Deno.build.os === "windows") return;
  try {
    const mode = Deno.statSync(path).mode! & 0o777;
    if ((mode & 0o077) === 0) return;
    Deno.chmodSync(path, mode & 0o700);
    log.warn("removed group and other permissions", { path, mode: `0${mode.toString(8)}` });
  } catch (error) {
    log.warn("cannot restrict permissions", { path, error: messageOf(error) });
  }
}
