// One program in a pod, followed over as many connections as that takes.
import { KIB, tailBytes } from "../../base/text.ts";
import { deadline } from "../../base/timer.ts";
import { ContainerError } from "../container/runtime.ts";
import { newMarker } from "../marker.ts";
import {
  type Exit,
  graceOf,
  type Spawned,
  Stop,
  supervise,
  type Supervision,
} from "../supervise.ts";
import { type Ending, type Frame, FrameReader, STREAMS } from "./frames.ts";
import type { Outage, Pod } from "./pod.ts";
import { COMMANDS } from "./scripts.ts";

/** The follower speaks every five seconds, so a connection that is silent for this long is dead. */
const SILENCE_MS = 45_000;
/** The pod's clock runs this much behind ours, which goes first while there is a connection. */
const LIMIT_SLACK_S = 2;

export interface PodProgram {
  folder: string;
  /** The shell text that becomes the program. */
  script: string;
  marker: string;
  /** Aborts when a pod that does not answer is no longer to be waited for. */
  patience: AbortSignal;
  /** Awaited before each input, which may name files that the pod has yet to be sent. */
  beforeInput?(): Promise<void>;
  onStatus?(message: string): void;
}

export class PodRun {
  /** Everything that the pod has been told since the start. A new connection says it all again. */
  readonly #told: string[] = [];
  readonly #read = { out: 0, err: 0, status: 0 };
  readonly #statusText = new TextDecoder();
  #statusLine = "";
  #connection?: Spawned;
  #inputs = 0;
  #typing: Promise<void> = Promise.resolve();
  #isAnnounced = false;
  #hasStarted = false;
  #ending?: Ending;
  #failure?: { error: unknown };

  constructor(
    private readonly pod: Pod,
    private readonly program: PodProgram,
    private readonly supervision: Supervision,
  ) {}

  /** Throws `PodLost`, or what a callback has thrown. */
  async run(): Promise<Exit> {
    const { signal, limit, stdin } = this.supervision;
    using cleanup = new DisposableStack();
    const stop = () => this.#stop();
    signal.addEventListener("abort", stop);
    cleanup.defer(() => signal.removeEventListener("abort", stop));
    if (limit) {
      limit.onChange = () => {
        const seconds = Math.ceil(limit.leftMs / 1000) + LIMIT_SLACK_S;
        this.#tell(COMMANDS.limit(this.#told.length, seconds));
      };
      cleanup.defer(() => limit.onChange = undefined);
      limit.onChange();
    }
    if (!stdin) this.#tell(COMMANDS.endInput(0));

    let outage: Outage = { failures: 0 };
    for (;;) {
      const complaint = await this.#connect(() => outage = { failures: 0 });
      // Only the pod knows whether the program has ended in time.
      limit?.hold(true);
      if (this.#isOver()) break;
      await this.pod.outlast(outage, complaint, this.program.patience);
    }
    if (this.#failure) throw this.#failure.error;
    const { code } = this.#ending!;
    if (typeof code === "number") return { kind: "exited", code };
    if (code === "timeout") limit?.expire();
    return signal.aborted ? { kind: "ended" } : { kind: "exited", code: 143 };
  }

  /** Gives what kubectl had to say once the connection is over. */
  async #connect(onAnswer: () => void): Promise<string> {
    const { pod, program } = this;
    const hangUp = new AbortController();
    const end = () => hangUp.abort(new Stop(0));
    const frames = new FrameReader();
    let silence = deadline(SILENCE_MS, end);
    let complaint = "";
    const launch = { argv: pod.exec(["/bin/sh"]), cwd: "/", env: pod.kubectl.env };
    const exit = await supervise({ ...launch, marker: newMarker(program.marker) }, {
      signal: AbortSignal.any([hangUp.signal, program.patience]),
      stdin: true,
      onSpawn: (connection) => this.#greet(connection),
      onOutput: (stream, chunk) => {
        if (stream === "stderr") {
          complaint = tailBytes(complaint + new TextDecoder().decode(chunk), KIB);
          return;
        }
        onAnswer();
        this.#hasStarted = true;
        for (const frame of frames.read(chunk)) this.#hear(frame);
        silence[Symbol.dispose]();
        // With its input closed the shell leaves by itself, which spares a search for processes.
        if (this.#isOver()) this.#connection?.closeStdin();
        silence = deadline(this.#isOver() ? 500 : SILENCE_MS, end);
      },
    }).finally(() => {
      silence[Symbol.dispose]();
      this.#connection = undefined;
    });
    if (exit.kind === "unstartable") {
      throw new ContainerError(`Cannot run kubectl: ${exit.message}`);
    }
    return complaint.trim();
  }

  #greet(connection: Spawned): void {
    const { folder, script, marker } = this.program;
    this.#connection = connection;
    const opening = this.#hasStarted
      ? [`cd ${folder} || exit`]
      : [`mkdir -p ${folder} && cd ${folder} || exit`, COMMANDS.start(script, marker)];
    // What it was told comes before the follower, whose first frame then proves that all arrived.
    const follow = COMMANDS.follow(STREAMS.map((stream) => this.#read[stream]));
    this.#send([...opening, ...this.#told, follow].join("\n"));
    if (this.#isAnnounced) return;
    this.#isAnnounced = true;
    this.#guarded(() =>
      this.supervision.onSpawn?.({
        pid: connection.pid,
        write: (data) => {
          const text = typeof data === "string" ? data : new TextDecoder().decode(data);
          this.#type(() => COMMANDS.input(this.#inputs++, text));
        },
        closeStdin: () => this.#type(() => COMMANDS.endInput(this.#inputs)),
      })
    );
  }

  #hear(frame: Frame): void {
    const { limit, onOutput } = this.supervision;
    if (frame.kind === "beat") return limit?.hold(!!this.#ending);
    if (frame.kind === "exit") {
      this.#ending = frame;
      return limit?.hold(true);
    }
    const { stream, bytes } = frame;
    this.#read[stream] += bytes.length;
    if (this.#failure) return;
    if (stream === "status") this.#hearStatus(bytes);
    else this.#guarded(() => onOutput(stream === "out" ? "stdout" : "stderr", bytes));
  }

  #hearStatus(bytes: Uint8Array): void {
    const lines = (this.#statusLine + this.#statusText.decode(bytes, { stream: true })).split("\n");
    this.#statusLine = lines.pop()!.slice(0, KIB);
    if (lines.length > 0) this.program.onStatus?.(lines.at(-1)!);
  }

  /** What a program that was ended has printed may be a flood, and is not waited for. */
  #isOver(): boolean {
    if (!this.#ending) return false;
    const { code, out, err } = this.#ending;
    return (code === "ended" && this.supervision.signal.aborted) ||
      (this.#read.out >= out && this.#read.err >= err);
  }

  #type(command: () => string): void {
    this.#typing = this.#typing.then(this.program.beforeInput)
      .then(() => this.#tell(command()), (error) => this.#fail(error));
  }

  #stop(): void {
    this.#tell(COMMANDS.stop(Math.ceil(graceOf(this.supervision.signal) / 1000)));
  }

  #guarded(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    this.#stop();
  }

  #tell(command: string): void {
    this.#told.push(command);
    this.#send(command);
  }

  /** In braces, so that the shell runs none of what a broken connection has cut short. */
  #send(commands: string): void {
    this.#connection?.write(`{\n${commands}\n}\n`);
  }
}
