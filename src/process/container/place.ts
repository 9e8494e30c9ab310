import type { Logger } from "../../base/logger.ts";
import type { CaptureOptions } from "../capture.ts";
import { MARKER_VARIABLE } from "../marker.ts";
import { endOrphans } from "../orphans.ts";
import {
  type Entrance,
  environmentOf,
  HOST_PLACE,
  type LocalPlace,
  type Program,
  type Running,
  type Visit,
} from "../place.ts";
import { execArgs, shell, VARIABLE_NAME } from "./argv.ts";
import type { Runtime } from "./runtime.ts";
import { PERSONS_SHELL, RUN_DIRECTORY, START, STOP, WRITE } from "./scripts.ts";

/** The same for every reason to stop, as it includes the runtime's own delays. */
const GRACE_MS = 15_000;
/** The client leaves by itself once its process has, after passing on the last output. */
const CLIENT_PATIENCE_MS = 1_000;

interface Options {
  runtime: Runtime;
  id: string;
  /** Names the pid file. */
  key: string;
  /** Variables of the image that programs must not see. */
  unset: readonly string[];
  log: Logger;
}

/** A running container, for programs that follow one another under one key. */
export class ContainerPlace implements LocalPlace {
  readonly contained = true;
  /** Names the stop file. Each program has its own, or ending one would forbid the key's next. */
  #program = crypto.randomUUID();

  constructor(private readonly options: Options) {}

  command(program: Program): ReturnType<LocalPlace["command"]> {
    return HOST_PLACE.command({ ...this.#client(program), marker: program.marker });
  }

  entrance({ argv = shell(PERSONS_SHELL), tty, ...program }: Visit): Entrance {
    const { runtime, id } = this.options;
    const client = this.#client({ ...program, argv }, tty);
    // An interactive shell ignores TERM.
    const stop = execArgs(id, { argv: this.#stop(tty ? "HUP" : "TERM", program.marker) });
    return { ...client, stop: [runtime.program, ...stop.args] };
  }

  /** Ending the client alone would leave the program running inside. */
  async end(running: Running): Promise<void> {
    await this.endLeftovers(running.marker);
    await endOrphans([{ marker: running.marker }], { outwaitMs: CLIENT_PATIENCE_MS })
      .catch(() => HOST_PLACE.end(running, 0));
  }

  async endLeftovers(marker: string): Promise<void> {
    const { id, key, log } = this.options;
    const stop = (signal: string) => this.#run(this.#stop(signal, marker), { timeoutMs: GRACE_MS });
    if ((await stop("TERM")).ok) return;
    const killed = await stop("KILL");
    if (killed.ok) return;
    log.warn("cannot end a process in a container", { id, key, error: killed.complaint });
  }

  async stage(suffix: string, text: string) {
    const path = `${RUN_DIRECTORY}/${crypto.randomUUID()}${suffix}`;
    const written = await this.#run(shell(WRITE, path), { stdin: text });
    if (!written.ok) throw new Error(written.complaint);
    return { path, [Symbol.asyncDispose]: async () => void await this.#run(["rm", "-f", path]) };
  }

  /** The runtime's command that runs the program inside. */
  #client({ argv, cwd, env, marker }: Program, tty = false): Entrance {
    const { runtime, id, unset } = this.options;
    this.#program = crypto.randomUUID();
    const dropped = unset.filter((name) => VARIABLE_NAME.test(name) && !Object.hasOwn(env, name));
    const exec = execArgs(id, {
      argv: shell(START, ...this.#files(), dropped.join(" "), ...argv),
      env: environmentOf({ cwd, env, marker }),
      cwd,
      tty,
    });
    return {
      argv: [runtime.program, ...exec.args],
      env: { ...runtime.env, ...exec.env },
      cwd: "/",
    };
  }

  #stop(signal: string, marker: string): string[] {
    return shell(STOP, ...this.#files(), signal, `${MARKER_VARIABLE}=${marker}`);
  }

  #files(): [pid: string, stop: string] {
    const stem = `${RUN_DIRECTORY}/${this.options.key}`;
    return [`${stem}.pid`, `${stem}.${this.#program}.stop`];
  }

  #run(argv: string[], options?: Partial<CaptureOptions>) {
    const { runtime, id } = this.options;
    return runtime.ask(execArgs(id, { argv }).args, options);
  }
}
