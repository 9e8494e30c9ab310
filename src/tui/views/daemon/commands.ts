import type { Report } from "../../../contract/maintenance/doctor.ts";
import { textWithControls } from "../../../display/controls.ts";
import { REPAIR_WORDS, repairWords } from "../../../display/doctor.ts";
import { reportText } from "../../../display/doctor-text.ts";
import { size } from "../../../display/format.ts";
import {
  backupWords,
  GC_WORDS,
  gcSummary,
  orphanStatus,
  STOP_WORDS,
} from "../../../display/maintenance.ts";
import type { Text } from "../../../display/text.ts";
import { archiveName } from "../../../maintenance/backup/timing.ts";
import { succeeded, warningLines } from "../../core/commands.ts";
import type { Command, Ui } from "../../core/view.ts";
import { askPath } from "../../prompts/path.ts";
import { importTask } from "./import.ts";

/** What can be done to the daemon and its data. */
export function daemonCommands(ui: Ui): Command[] {
  return [
    { key: "add", label: "Back up now", hint: "back up", run: () => backUp(ui) },
    { key: ">", label: "Print the doctor's report", hint: "doctor", run: () => examine(ui) },
    { label: "Repair what the doctor can", run: () => repair(ui) },
    { label: "Import a task from a backup", run: () => importTask(ui) },
    { label: "Probe the agents again", run: () => probe(ui) },
    { label: "Remove orphaned worktrees and transcripts", run: () => collect(ui) },
    { label: "Stop the daemon", run: () => stop(ui) },
  ];
}

async function backUp(ui: Ui): Promise<void> {
  const path = await askPath(ui.ask, "Back up to", `~/${archiveName(Date.now())}`);
  const backup = await ui.client.call("daemon_backup", { body: { path } });
  ui.print(warningLines(backup.warnings));
  ui.say(succeeded(backupWords(backup)));
}

function reportLines(report: Report): Text[] {
  return reportText(report).map((line) => textWithControls("tui", line));
}

async function examine(ui: Ui): Promise<void> {
  ui.print(["", ...reportLines(await ui.client.call("doctor"))]);
}

async function repair(ui: Ui): Promise<void> {
  await ui.ask.confirm("Repair?", REPAIR_WORDS);
  const { actions, report } = await ui.client.call("doctor_fix");
  ui.print(["", ...reportLines(report), "", ...actions.map(repairWords)]);
}

async function probe(ui: Ui): Promise<void> {
  await ui.client.call("agent_list", { query: { refresh: true } });
  ui.say(succeeded("Probed the agents"));
}

async function collect(ui: Ui): Promise<void> {
  const found = await ui.client.call("gc", { body: { dry_run: true } });
  if (found.orphans.length === 0) return ui.say(gcSummary(found));
  ui.print(
    found.orphans.map((each) => [each.path, "  ", size(each.bytes), "  ", orphanStatus(each)]),
  );
  await ui.ask.confirm("Remove these orphans?", GC_WORDS);
  ui.say(succeeded(gcSummary(await ui.client.call("gc"))));
}

async function stop(ui: Ui): Promise<void> {
  await ui.ask.confirm(
    "Stop the daemon?",
    STOP_WORDS,
  );
  await ui.client.call("daemon_stop");
}
