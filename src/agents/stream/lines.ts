import { concat } from "../../base/bytes.ts";
import { MIB } from "../../base/text.ts";

export const LINE_LIMIT = 16 * MIB;
const NEWLINE = 0x0a;

/** Bytes without their newline. A line over the limit comes as `piece`s and then its `rest`. */
export interface Line {
  kind: "whole" | "piece" | "rest";
  bytes: Uint8Array;
}

/** Cuts a byte stream into lines, holding little more than the limit in memory. */
export class ByteLines {
  #held: Uint8Array[] = [];
  #size = 0;
  #overlong = false;

  push(chunk: Uint8Array): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      this.#hold(chunk.subarray(start, end));
      lines.push(this.#close());
    }
    if (start < chunk.length) this.#hold(chunk.slice(start));
    this.#overlong ||= this.#size > LINE_LIMIT;
    if (!this.#overlong) return lines;
    // Nobody will read the line, so it is passed on as it came, and never joined.
    for (const bytes of this.#held.splice(0)) lines.push({ kind: "piece", bytes });
    this.#size = 0;
    return lines;
  }

  /** The last line, if it had no newline. */
  end(): Line[] {
    return this.#size > 0 || this.#overlong ? [this.#close()] : [];
  }

  #hold(bytes: Uint8Array): void {
    this.#held.push(bytes);
    this.#size += bytes.length;
  }

  #close(): Line {
    const kind = this.#overlong || this.#size > LINE_LIMIT ? "rest" : "whole";
    this.#overlong = false;
    return { kind, bytes: this.#take() };
  }

  #take(): Uint8Array {
    const bytes = this.#held.length === 1 ? this.#held[0]! : concat(this.#held);
    this.#held = [];
    this.#size = 0;
    return bytes;
  }
}

const decoder = new TextDecoder();

export function lineText(line: Line): string {
  const text = decoder.decode(line.bytes);
  return text.endsWith("\r") ? text.slice(0, -1) : text;
}
