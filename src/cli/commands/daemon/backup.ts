import { plural } from "../../../base/text.ts";
import { resolveDirs } from "../../../config/dirs.ts";
import type { BackupProgress } from "../../../contract/maintenance/backup.ts";
import { localTime, size } from "../../../display/format.ts";
import { backupWords } from "../../../display/maintenance.ts";
import { labelled } from "../../../display/table.ts";
import { stderr } from "../../../display/terminal.ts";
import { paint } from "../../../display/text.ts";
import { type CliCommand, EXIT } from "../../command.ts";
import { count } from "../../input/values.ts";
import { catchInterruption } from "../../live/interruption.ts";
import {
  advise,
  JSON_FLAG,
  type JsonOption,
  printError,
  printResult,
  warn,
} from "../../output/messages.ts";

interface BackupOptions extends JsonOption {
  keep?: number;
  quiet?: boolean;
}

export const backup = {
  summary: "Write the database, transcripts and settings to an archive",
  details: "Works while tasks run, and with the daemon stopped. Worktrees are not included.",
  personOnly: true,
  needs: ["net", "write", "sys"],
  declare: (command) =>
    command
      .argument("<path>", "a new file, or a directory in which to put a timestamped one")
      .option(
        "--keep <n>",
        "then delete all but the newest n in that directory (0 keeps all)",
        count,
      )
      .option("--quiet", "print only errors")
      .option(...JSON_FLAG),
  async run(given: string, options: BackupOptions) {
    const { archivePath, backUp, tidyAround } = await import("../../daemon/backup.ts");
    const path = await archivePath(given, options.keep);
    using interruption = catchInterruption();
    const { signal } = interruption;
    const onProgress = stderr.isSmart && !options.quiet ? showProgress() : undefined;
    try {
      const backup = await backUp(resolveDirs(), path, { signal, onProgress });
      for (const warning of backup.warnings ?? []) warn(warning);
      if (!options.quiet) printResult(options, backup, backupWords(backup));
    } catch (error) {
      if (!signal.aborted) throw error;
      printError("interrupted");
      return EXIT.interrupted;
    }
    if (options.keep) await tidyAround(path, options.keep);
  },
} satisfies CliCommand;

function showProgress() {
  const draw = progressLine();
  return ({ done_bytes, total_bytes }: BackupProgress) =>
    draw(total_bytes === 0 ? "copying the database" : "backing up", done_bytes, total_bytes);
}

export const restore = {
  summary: "Replace this installation with a backup",
  details: "The daemon must be stopped. The whole archive is checked before anything changes.",
  personOnly: true,
  needs: ["write", "sys"],
  declare: (command) =>
    command
      .argument("<path>", "the archive")
      .option("--force", "rename what is in the way to NAME.bak-TIME; nothing is deleted")
      .option(...JSON_FLAG),
  async run(path: string, options: JsonOption & { force?: boolean }) {
    const { resolve } = await import("node:path");
    const { lockDataDir } = await import("../../../daemon/claim.ts");
    const { restore } = await import("../../../maintenance/backup/restore.ts");
    const dirs = resolveDirs();
    using interruption = catchInterruption();
    const restored = await restore(resolve(path), dirs, {
      force: options.force ?? false,
      signal: interruption.signal,
      lock: () => lockDataDir(dirs),
      onProgress: progressLine(),
    }).catch((error) => {
      if (!interruption.signal.aborted) throw error;
    });
    if (!restored) {
      printError("interrupted; nothing was restored");
      return EXIT.interrupted;
    }
    const rows: [string, string][] = [
      ["taken", `${localTime(restored.created_at)} by vincent ${restored.vincent_version}`],
      ["contents", `${plural(restored.files, "file")}, ${size(restored.bytes)}`],
      ["data", restored.data_dir],
      ["config", restored.config_dir],
    ];
    printResult(
      options,
      restored,
      `restored ${restored.archive}`,
      ...labelled(rows, 9, "  "),
      restored.displaced.length > 0 && "moved aside:",
      ...restored.displaced.map(({ from, to }) => `  ${from} -> ${to}`),
    );
    advise(options, "Next: vincent daemon start. Tasks that were at work come back paused.");
  },
} satisfies CliCommand;

const REDRAW_MS = 100;
const BAR_WIDTH = 24;

/** How far a long job has come, on a terminal only, until anything else is printed. */
export function progressLine(): (label: string, done: number, total: number) => void {
  let drawn = { label: "", at: 0 };
  return (label, done, total) => {
    const at = performance.now();
    if (label === drawn.label && at - drawn.at < REDRAW_MS) return;
    drawn = { label, at };
    if (total === 0) return stderr.transient(`${label}…`);
    const filled = Math.round(BAR_WIDTH * Math.min(done / total, 1));
    const bar = [paint.cyan("━".repeat(filled)), paint.dim("─".repeat(BAR_WIDTH - filled))];
    stderr.transient([label, " ", bar, ` ${size(done)} of ${size(total)}`]);
  };
}
