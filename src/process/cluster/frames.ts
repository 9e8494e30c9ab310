// What the follower in a pod prints: lines, some of which announce so many bytes of a stream.

export const STREAMS = ["out", "err", "status"] as const;
export type PodStream = typeof STREAMS[number];

export interface Ending {
  kind: "exit";
  code: number | "ended" | "timeout";
  /** How much each stream held by then. */
  out: number;
  err: number;
}

export type Frame =
  | { kind: "data"; stream: PodStream; bytes: Uint8Array }
  /** All that there is so far has been sent. */
  | { kind: "beat" }
  | Ending;

const MAX_LINE = 80;

/** For one connection, which may break at any byte. A line that is no frame is passed over. */
export class FrameReader {
  #line = "";
  #stream: PodStream = "out";
  #owed = 0;

  *read(chunk: Uint8Array): Generator<Frame> {
    for (let at = 0; at < chunk.length;) {
      if (this.#owed > 0) {
        const bytes = chunk.subarray(at, at + this.#owed);
        at += bytes.length;
        this.#owed -= bytes.length;
        yield { kind: "data", stream: this.#stream, bytes };
        continue;
      }
      const character = String.fromCharCode(chunk[at++]!);
      if (character === "\n") yield* this.#endLine();
      else if (this.#line.length < MAX_LINE) this.#line += character;
    }
  }

  *#endLine(): Generator<Frame> {
    const line = this.#line;
    this.#line = "";
    if (line === "beat") yield { kind: "beat" };
    const [, stream, size] = /^(out|err|status) (\d{1,7})$/.exec(line) ?? [];
    if (stream) [this.#stream, this.#owed] = [stream as PodStream, Number(size)];
    const [, code, out, err] = /^exit (\d{1,3}|ended|timeout) (\d+) (\d+)$/.exec(line) ?? [];
    if (!code) return;
    const how = code === "ended" || code === "timeout" ? code : Number(code);
    yield { kind: "exit", code: how, out: Number(out), err: Number(err) };
  }
}
