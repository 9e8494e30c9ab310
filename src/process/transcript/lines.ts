import { Mask, type MaskStream } from "./mask.ts";
import { headBytes, KIB, lastLines, tailBytes } from "../../base/text.ts";

const PIECE_BYTES = 64 * KIB;
const TAIL_BYTES = 256 * KIB;
const TAIL_LINES = 200;

export interface Line {
  /** Without its LF or CRLF. */
  text: string;
  /** A piece of a long line, which the next one continues. */
  partial: boolean;
}

/** Turns a stream's bytes into lines of at most 64 KiB, however the bytes are chunked. */
export class LineSplitter {
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #open = "";

  /** The text passes `mask` before it is cut, so that no cut can part a secret. */
  constructor(private readonly mask: MaskStream = new Mask().stream()) {}

  push(chunk: Uint8Array): Line[] {
    const added = this.mask.push(this.#decoder.decode(chunk, { stream: true }));
    const texts = (this.#open + added).split("\n");
    const open = texts.pop() ?? "";
    const lines: Line[] = [];
    for (const text of texts) lines.push({ text: cut(withoutCr(text), lines), partial: false });
    // A final CR is held back: it is part of the line only if no LF follows.
    this.#open = cut(withoutCr(open), lines) + (open.endsWith("\r") ? "\r" : "");
    return lines;
  }

  /** The last line, if no newline ended it. */
  end(): Line[] {
    const lines: Line[] = [];
    const text = cut(this.#open + this.mask.push(this.#decoder.decode()) + this.mask.end(), lines);
    this.#open = "";
    return text === "" ? lines : [...lines, { text, partial: false }];
  }
}

/** Moves full pieces from the front of `text` into `lines`, and returns what is left. */
function cut(text: string, lines: Line[]): string {
  for (;;) {
    const head = headBytes(text, PIECE_BYTES);
    if (head.length === text.length) return text;
    lines.push({ text: head, partial: true });
    text = text.slice(head.length);
  }
}

function withoutCr(text: string): string {
  return text.endsWith("\r") ? text.slice(0, -1) : text;
}

/** The last 200 lines or 256 KiB of what is added, in bounded memory. */
export class Tail {
  // Two strings that take turns, as cutting one would copy it over and over.
  #older = "";
  #newer = "";

  add(text: string): void {
    this.#newer += text;
    // More than can be shown is kept, so that a line cut here is never taken for a whole one.
    if (this.#newer.length > TAIL_BYTES + 2) [this.#older, this.#newer] = [this.#newer, ""];
  }

  /** Whole lines with no final newline. A last line that alone is too long gives its end. */
  get text(): string {
    const lines = lastLines(this.#older + this.#newer, TAIL_LINES);
    const kept = tailBytes(lines, TAIL_BYTES);
    if (kept.length === lines.length || lines.at(-kept.length - 1) === "\n") return kept;
    return kept.slice(kept.indexOf("\n") + 1);
  }
}
