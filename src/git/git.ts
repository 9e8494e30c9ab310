import { basename, dirname } from "node:path";
import { formatDuration } from "../base/duration.ts";
import { KIB, tailBytes } from "../base/text.ts";
import { entryAt } from "../disk/lookup.ts";
import { capture, type CaptureOptions } from "../process/capture.ts";
import { gitError, projectMissing, type RepositoryError } from "./errors.ts";
import { pointerIn } from "./pointer.ts";
import { assertGitIsRecent, mayHaveConfiguredHooks } from "./version.ts";

export const TIMEOUTS = { query: 30_000, remote: 60_000, worktree: 300_000 };

/**
 * An absolute path that is no folder. On Windows git-lfs takes `/dev/null` for a relative one, and
 * installs its hooks in the checkout under that name.
 */
const NO_FOLDER = Deno.build.os === "windows" ? Deno.execPath() : "/dev/null";

/** Settings for a call that must run no hook. `Repo.run` then turns configured hooks off too. */
export const NO_HOOKS = { "core.hooksPath": NO_FOLDER };

const OFF_VARIABLE = "VINCENT_HOOK_ENABLED";

/** The same words in every locale, no lock that an agent's git could meet, and no prompts. */
const PINNED_ENV = {
  LC_ALL: "C",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GIT_EDITOR: ":",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
};

/** Variables that would point git at another repository, or change how it reads and prints. */
const MISLEADING_ENV =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|DIFF_OPTS|\w+_PATHSPECS)$/;

const PINNED_CONFIG = {
  "color.ui": "false",
  "core.ignoreStat": "false",
  "core.quotePath": "false",
  // Even `git status` dies if this names a file that only the main checkout has.
  "diff.orderFile": "/dev/null",
  // A new worktree's submodules are not checked out, and git fails on entering them.
  "submodule.recurse": "false",
  // A relative path would lose the worktree when its repository moves.
  "worktree.useRelativePaths": "false",
  // Each of these would leave a process running behind the call.
  "core.fsmonitor": "",
  "gc.auto": "0",
  "maintenance.auto": "false",
  ...(Deno.build.os === "windows" && { "core.longpaths": "true" }),
};

/** These run no hook or prompt, and can be run twice. Some are known by their first two words. */
const QUERIES = new Set([
  ...("cat-file check-attr check-ignore config diff-index diff-tree for-each-ref hash-object log " +
    "ls-files ls-tree merge-base merge-tree mktree rev-list rev-parse status write-tree").split(
      " ",
    ),
  "commit-tree --no-gpg-sign",
  "symbolic-ref --quiet",
  "worktree list",
]);
/** So it is with these too, once hooks are off. */
const STAGING = new Set(["add", "update-index"]);

interface GitOptions {
  /** For a call in `dir`. */
  env(dir?: string): Record<string, string>;
  /** Carried by every git process, so that recovery can find those that outlive the daemon. */
  marker: string;
  /** For every call. */
  config?: Record<string, string>;
}

export interface RunOptions extends Pick<CaptureOptions, "stdin" | "onStdout"> {
  /** `TIMEOUTS.query` by default. */
  timeoutMs?: number;
  config?: Record<string, string>;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

export class Git {
  readonly env: GitOptions["env"];
  readonly marker: string;
  readonly config: GitOptions["config"];

  constructor(options: GitOptions) {
    this.env = (dir) => options.env(dir);
    this.marker = options.marker;
    this.config = options.config;
  }

  withoutHooks(): Git {
    return new Git({ env: this.env, marker: this.marker, config: NO_HOOKS });
  }

  /** Has the environment of `dir`, wherever it runs. */
  asIn(dir: string): Git {
    return new Git({ env: () => this.env(dir), marker: this.marker, config: this.config });
  }

  at(dir: string): Repo {
    return new Repo(this, dir);
  }
}

/** The top level of a checkout or worktree. */
export class Repo {
  constructor(readonly git: Git, readonly path: string) {}

  /** Throws only if git does not run to its end. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
    const { timeoutMs = TIMEOUTS.query, stdin, onStdout, signal } = options;
    const cwd = await Deno.realPath(this.path).catch(() => undefined);
    if (!cwd) throw projectMissing(this.path);
    const config: Record<string, string> = { ...this.git.config, ...options.config };
    const isUnhooked = config["core.hooksPath"] === NO_HOOKS["core.hooksPath"];
    const hooksOff = isUnhooked ? await this.#turnOffConfiguredHooks() : [];
    const inherited = Object.entries(this.git.env(this.path));
    const env = {
      ...Object.fromEntries(inherited.filter(([name]) => !MISLEADING_ENV.test(name))),
      ...PINNED_ENV,
      // Should our .git be gone, git must not settle for a repository further up.
      GIT_CEILING_DIRECTORIES: dirname(cwd),
      ...hooksOff.length > 0 && { [OFF_VARIABLE]: "false" },
      ...options.env,
    };
    const settings = Object.entries({ ...PINNED_CONFIG, ...config })
      .flatMap(([key, value]) => ["-c", `${key}=${value}`]);
    const argv = ["git", ...settings, ...hooksOff, ...args];
    const { marker } = this.git;
    const launch = { cwd, env, marker, timeoutMs, stdin, onStdout, signal };
    const isQuery = QUERIES.has(args[0]!) || QUERIES.has(`${args[0]} ${args[1]}`) ||
      (isUnhooked && STAGING.has(args[0]!));
    const { exit, stdout, stderr } = await captureGit(argv, launch, isQuery);

    const command = `git ${args[0]}`;
    if (exit.kind === "exited") return new GitResult(command, exit.code, stdout, stderr);
    if (exit.kind === "unstartable") {
      const hint = exit.missing ? "Install git, or put it on the daemon's PATH" : undefined;
      throw gitError(`Cannot run git: ${exit.message}`, hint);
    }
    if (signal?.aborted) throw gitError(`${command} was stopped`, "Try again");
    throw gitError(
      `${command} did not finish within ${formatDuration(timeoutMs)} in ${this.path}`,
      "Look for a hook, filter or remote that hangs, then try again",
    );
  }

  /** Throws unless git succeeds. */
  async must(args: readonly string[], options?: RunOptions): Promise<GitResult> {
    const result = await this.run(args, options);
    if (result.code !== 0) throw await this.#fault(result);
    return result;
  }

  /** For commands that answer with exit 0 or 1: what they print, or undefined for "no". */
  async ask(args: readonly string[], options?: RunOptions): Promise<string | undefined> {
    const result = await this.run(args, options);
    if (result.code > 1) throw await this.#fault(result);
    return result.code === 0 ? result.text : undefined;
  }

  async exists(): Promise<boolean> {
    return await entryAt(`${this.path}/.git`) !== undefined;
  }

  assertGitIsRecent(): Promise<void> {
    return assertGitIsRecent(this.git.env(this.path));
  }

  /** The hooks that git 2.54 and later take from `hook.NAME.event` and `hook.NAME.command`. */
  async configuredHooks(): Promise<{ name: string; event: string }[]> {
    const { env, marker } = this.git;
    if (!await mayHaveConfiguredHooks(env(this.path))) return [];
    // Asked of a git without our settings, under which this question would ask itself again.
    const found = await new Git({ env, marker }).at(this.path)
      .ask(["config", "-z", "--get-regexp", "^hook\\..*\\.event$"]) ?? "";
    return [...found.matchAll(/hook\.([^\0\n]*)\.event\n([^\0]*)\0/g)]
      .map(([, name = "", event = ""]) => ({ name, event }));
  }

  /** They ignore `core.hooksPath`, and git 2.54 can turn them off only one by one. */
  async #turnOffConfiguredHooks(): Promise<string[]> {
    // Unlike `-c`, this flag allows an equals sign in the name.
    return (await this.configuredHooks())
      .map(({ name }) => `--config-env=hook.${name}.enabled=${OFF_VARIABLE}`);
  }

  async #fault(result: GitResult): Promise<RepositoryError> {
    if (!await this.exists()) return projectMissing(this.path);
    await this.assertGitIsRecent();
    const former = await formerPlace(this.path);
    return former ? projectMissing(former) : result.error();
  }
}

/** Where the repository of a linked worktree was, if it is no longer there. */
async function formerPlace(worktree: string): Promise<string | undefined> {
  const gitDir = await pointerIn(worktree);
  if (!gitDir || basename(dirname(gitDir)) !== "worktrees") return undefined;
  const repository = dirname(dirname(gitDir));
  if (await entryAt(repository)) return undefined;
  return basename(repository).startsWith(".") ? dirname(repository) : repository;
}

/** A query is started the cheap way, and again if a signal for the daemon's group has ended it. */
async function captureGit(argv: string[], options: CaptureOptions, isQuery: boolean) {
  // Output that has been handed over cannot be taken back for a second try.
  if (options.onStdout) return await capture(argv, { ...options, isAlone: isQuery });
  const first = await capture(argv, { ...options, sharesGroup: isQuery });
  const wasSignalled = first.exit.kind === "exited" && first.exit.code > 128;
  return isQuery && wasSignalled ? await capture(argv, options) : first;
}

class GitResult {
  constructor(
    private readonly command: string,
    readonly code: number,
    readonly bytes: Uint8Array,
    private readonly stderr: Uint8Array,
  ) {}

  /** Stdout without its final newline. */
  get text(): string {
    return decode(this.bytes).replace(/\n$/, "");
  }

  get lines(): string[] {
    return this.text.split("\n").filter(Boolean);
  }

  /** What a command given `-z` printed. */
  get entries(): string[] {
    return decode(this.bytes).split("\0").filter(Boolean);
  }

  /** What git, or a hook, said about a failure. */
  get complaint(): string {
    const words = decode(this.stderr).trim() || this.text.trim();
    return tailBytes(words, 4 * KIB) || `exit code ${this.code}`;
  }

  error(): RepositoryError {
    return gitError(`${this.command} failed: ${this.complaint}`);
  }
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}
