import { messageOf } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import { after } from "../../base/timer.ts";
import { shell, VARIABLE_NAME } from "../container/argv.ts";
import { PERSONS_SHELL } from "../container/scripts.ts";
import { newMarker } from "../marker.ts";
import { type Entrance, environmentOf, type Program } from "../place.ts";
import type { RemotePlace, Visit } from "../place.ts";
import { type Exit, graceOf, type Supervision } from "../supervise.ts";
import type { Pod } from "./pod.ts";
import { PodRun } from "./run.ts";
import { BIN, END, ROOT, RUNS } from "./scripts.ts";

/** How long a pod is waited for once its program has been told to stop, besides the grace. */
const PATIENCE_MS = 30_000;

/** Keeps a worktree and its copy in a pod alike. */
export interface SharedFiles {
  /** Until disposed, the pod is in use. */
  use(): Disposable;
  send(signal: AbortSignal): Promise<void>;
  /** Sends only if a file has been attached to a message since. */
  sendAttached(signal: AbortSignal): Promise<void>;
  /** Also removes the run's folder. Gives what the user should know of the outcome. */
  fetch(folder: string, signal: AbortSignal): Promise<string[]>;
  /** Programs may be left in the pod, and their work with them. */
  unsettle(): void;
}

interface Options {
  pod: Pod;
  files: SharedFiles;
  /** Variables of the image that programs must not see. */
  unset: readonly string[];
  onStatus?(message: string): void;
}

/** Argument: a visit's folder. The program's exit is told only once its work has come back. */
const VISIT = `cd "$1"; echo $$ >visitor; trap : INT QUIT
sh program; code=$?
: >left
tries=600
while [ -e "$1" ] && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
exit $code`;

/** Argument: a visit's folder. Ends with the visit, or if nobody has come within a minute. */
const AWAIT_VISIT = `cd "$1"; tries=300
until [ -s visitor ] || [ $((tries -= 1)) = 0 ]; do sleep 0.2; done
read -r pid <visitor
while [ ! -e left ] && kill -0 "$pid"; do sleep 0.2; done`;

/** A pod. Files go in before each program and come back after it. */
export class PodPlace implements RemotePlace {
  readonly contained = true;

  constructor(private readonly options: Options) {}

  async run(program: Program, supervision: Supervision): Promise<Exit> {
    const { pod, files, onStatus } = this.options;
    const { signal, isSwept: isWork, limit } = supervision;
    using _use = files.use();
    using patience = patienceAfter(signal);
    const folder = `${isWork ? RUNS : `${ROOT}/probes`}/${crypto.randomUUID()}`;
    const env = { ...program.env, VINCENT_STATUS_FILE: `${folder}/status` };
    const script = this.#script({ ...program, env });
    const order = { folder, script, marker: program.marker, patience: patience.signal, onStatus };
    if (!isWork) return await new PodRun(pod, order, supervision).run();

    limit?.hold(true);
    try {
      await files.send(patience.signal);
      if (signal.aborted) return { kind: "ended" };
      const beforeInput = () => files.sendAttached(patience.signal);
      const exit = await new PodRun(pod, { ...order, beforeInput }, supervision).run();
      for (const note of await files.fetch(folder, patience.signal)) {
        supervision.onOutput("stderr", new TextEncoder().encode(`vincent: ${note}\n`));
      }
      return exit;
    } catch (error) {
      files.unsettle();
      throw error;
    }
  }

  /** The client connects by itself. A run of ours waits beside it, to bring its work back. */
  async entrance({ argv = shell(PERSONS_SHELL), tty, ...visit }: Visit): Promise<Entrance> {
    const { pod, files } = this.options;
    const folder = `${ROOT}/visits/${crypto.randomUUID()}`;
    await files.send(AbortSignal.timeout(PATIENCE_MS));
    await this.#write(`${folder}/program`, this.#script({ ...visit, argv }));
    const watcher = { argv: shell(AWAIT_VISIT, folder), cwd: "/", env: {}, marker: newMarker() };
    this.run(watcher, { signal: new AbortController().signal, isSwept: true, onOutput() {} })
      .then(() => pod.call("leave", 'rm -rf "$1"', { args: [folder] }))
      .catch((error) => this.#warn("cannot bring back the work of a visit", error));
    // An interactive shell ignores TERM.
    const stop = shell(`${END}\nmarker=$1; end ${tty ? "HUP" : "TERM"} 10`, visit.marker);
    const { env } = pod.kubectl;
    return { argv: pod.exec(shell(VISIT, folder), { tty }), stop: pod.exec(stop), cwd: "/", env };
  }

  async endLeftovers(marker: string): Promise<void> {
    const call = { args: [marker], signal: AbortSignal.timeout(PATIENCE_MS) };
    await this.options.pod.call("end programs in", `${END}\nmarker=$1; end TERM 2; :`, call)
      .catch((error) => this.#warn("cannot end a process in a pod", error));
  }

  /** It goes with the pod. */
  async stage(suffix: string, text: string) {
    const path = `${ROOT}/staged/${crypto.randomUUID()}${suffix}`;
    await this.#write(path, text);
    return { path, async [Symbol.asyncDispose]() {} };
  }

  async #write(path: string, text: string): Promise<void> {
    const input = await Deno.makeTempFile({ prefix: "vincent-" });
    await using _input = { [Symbol.asyncDispose]: () => Deno.remove(input) };
    await Deno.writeTextFile(input, text);
    const script = 'mkdir -p "${1%/*}" && cat >"$1" && [ $(wc -c <"$1") = "$2" ]';
    const args = [path, String((await Deno.stat(input)).size)];
    const signal = AbortSignal.timeout(PATIENCE_MS);
    await this.options.pod.call("write a file in", script, { args, input, signal });
  }

  /** It starts in its own folder. A stop that overtakes it has written its file by then. */
  #script({ argv, cwd, env, marker }: Program): string {
    const variables = Object.entries(environmentOf({ cwd, env, marker }));
    const words = (isPlain: boolean) =>
      variables.filter(([name]) => VARIABLE_NAME.test(name) === isPlain)
        .map((variable) => shellWord(variable.join("=")));
    const unset = this.options.unset.filter((name) => VARIABLE_NAME.test(name));
    // The shell cannot hold a name such as `a.b`.
    const odd = words(false).length > 0 ? ["env", ...words(false)] : [];
    return [
      "echo $$ >pid; [ ! -e stop ] || exit 143",
      `cd ${shellWord(cwd)} || exit 126`,
      `unset OLDPWD ${unset.join(" ")}`,
      `export ${words(true).join(" ")}`,
      `export PATH="${BIN}:$PATH"`,
      `exec ${[...odd, ...argv.map(shellWord)].join(" ")}\n`,
    ].join("\n");
  }

  #warn(message: string, error: unknown): void {
    const { log, name } = this.options.pod;
    log.warn(message, { pod: name, error: messageOf(error) });
  }
}

/** A signal that aborts once `signal` has, and its grace and our patience have run out. */
function patienceAfter(signal: AbortSignal): { signal: AbortSignal } & Disposable {
  const over = new AbortController();
  const cleanup = new DisposableStack();
  const begin = () => cleanup.use(after(graceOf(signal) + PATIENCE_MS, () => over.abort()));
  signal.addEventListener("abort", begin);
  cleanup.defer(() => signal.removeEventListener("abort", begin));
  return { signal: over.signal, [Symbol.dispose]: () => cleanup.dispose() };
}
