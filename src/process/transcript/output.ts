import type { Phase, Stream } from "../../contract/records.ts";
import { type Line, LineSplitter, Tail } from "./lines.ts";
import type { Transcript } from "./transcript.ts";

/** Writes a process's output to its transcript, masked, and keeps the end of it for results. */
export class OutputRecorder {
  readonly #splitters: Record<Stream, LineSplitter>;
  readonly #tails = { stdout: new Tail(), stderr: new Tail(), combined: new Tail() };

  constructor(private readonly transcript: Transcript, private readonly phase: Phase) {
    const { mask } = transcript;
    const { push, end } = mask.stream();
    const keepAndMask = (text: string) => {
      this.#tails.stdout.add(text);
      return push(text);
    };
    this.#splitters = {
      stdout: new LineSplitter({ push: keepAndMask, end }),
      stderr: new LineSplitter(mask.stream()),
    };
  }

  write(stream: Stream, chunk: Uint8Array): void {
    this.#record(stream, this.#splitters[stream].push(chunk));
  }

  end(): void {
    this.#record("stdout", this.#splitters.stdout.end());
    this.#record("stderr", this.#splitters.stderr.end());
  }

  /** Not masked, since a later step may need it as it is. */
  get stdout(): string {
    return this.#tails.stdout.text.replace(/\r(?=\n|$)/g, "");
  }

  get stderr(): string {
    return this.#tails.stderr.text;
  }

  get combined(): string {
    return this.#tails.combined.text;
  }

  #record(stream: Stream, lines: Line[]): void {
    if (lines.length === 0) return;
    this.transcript.outputLines(this.phase, stream, lines);
    const text = lines.map((line) => line.partial ? line.text : `${line.text}\n`).join("");
    if (stream === "stderr") this.#tails.stderr.add(text);
    this.#tails.combined.add(text);
  }
}
