import { KIB, MIB } from "../../../base/text.ts";
import type { TranscriptRecord } from "../../../contract/records.ts";
import { recordLines } from "../../../display/task/run-lines.ts";
import type { Text } from "../../../display/text.ts";
import type { Lines } from "../../api/transcript.ts";

/** How much of a transcript's end is held: at first, and for someone who asks for more. */
export const WINDOWS = [{ bytes: 256 * KIB, lines: 1_000 }, {
  bytes: 4 * MIB,
  lines: 10_000,
}] as const;

/** The end of a growing transcript. Its lines are always in a row, with none left out. */
export class Tail {
  lines: Text[] = [];
  /** The number of `lines[0]` among all that were read, for stable keys. */
  first = 0;
  /** Something came before `lines`. */
  isCut = false;
  bytes = 0;

  constructor(readonly window: typeof WINDOWS[number]) {}

  add({ text, next_offset, skipped }: Lines): void {
    if (skipped) this.#drop(this.lines.length, true);
    this.bytes = next_offset;
    this.lines = this.lines.concat(text.split("\n").filter(Boolean).flatMap(linesOf));
    this.#drop(Math.max(0, this.lines.length - this.window.lines));
  }

  #drop(count: number, cuts = count > 0): void {
    this.lines = this.lines.slice(count);
    this.first += count;
    this.isCut ||= cuts;
  }
}

function linesOf(json: string): Text[] {
  return recordLines(JSON.parse(json) as TranscriptRecord);
}
