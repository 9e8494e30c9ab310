import { dirname } from "node:path";
import { paths } from "../../../config/dirs.ts";
import type { Info } from "../../../contract/daemon.ts";
import { paint, type Style, type Text } from "../../../display/text.ts";
import { readLogEnd, readLogSince } from "../../../maintenance/log-file.ts";
import type { Frame } from "../../core/frame.ts";
import { clock } from "../../layout/figures.ts";

const SEARCHED_LINES = 20_000;
const KEPT_LINES = 200;
/** These would be nearly all of it, most of them this UI's own. */
const ROUTINE = / msg=request method=GET .* status=[23]\d\d /;
const ENTRY = /^time=(\S+) level=(\w+) msg=(.*)$/;
const STYLES: Record<string, Style> = { ERROR: "red", WARN: "yellow" };

/** The end of the daemon's log, without the reads that succeeded. */
export class LogTail {
  lines: string[] = [];
  #read: ReturnType<typeof readLogEnd>;

  update({ database }: Info): void {
    const { logFile } = paths({ config: "", data: dirname(database.path) });
    this.#read = this.#read
      ? readLogSince(logFile, this.#read.position)
      : readLogEnd(logFile, SEARCHED_LINES);
    const fresh = this.#read?.lines.filter((line) => !ROUTINE.test(line)) ?? [];
    this.lines = [...this.lines, ...fresh].slice(-KEPT_LINES);
  }
}

/** As many of the last lines as fit. */
export function drawLog(lines: string[], { height, now }: Frame): Text[] {
  if (lines.length === 0) return [paint.dim("Nothing of note is logged.")];
  return lines.slice(-height).map((line) => {
    const [, time, level = "", message] = ENTRY.exec(line) ?? [];
    if (!time || Number.isNaN(Date.parse(time))) return line;
    const mark = paint[STYLES[level] ?? "dim"](level.toLowerCase().padEnd(5));
    return [paint.dim(clock(time, now)), " ", mark, " ", message];
  });
}
