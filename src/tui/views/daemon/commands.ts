import { size } from "../../../display/format.ts";
import { backupWords, gcSummary, orphanStatus } from "../../../display/maintenance.ts";
import { archiveName } from "../../../maintenance/backup/timing.ts";
import { succeeded, warningLines } from "../../core/commands.ts";
import type { Command, Ui } from "../../core/view.ts";
import { askPath } from "../../prompts/path.ts";

/** What can be done to the daemon and its data. */
export function daemonCommands(ui: Ui): Command[] {
  return [
    { key: "add", label: "Back up now", hint: "back up", run: () => backUp(ui) },
    { key: ">", label: "Print the doctor's report", hint: "doctor", run: () => examine(ui) },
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

async function examine(ui: Ui): Promise<void> {
  const { reportText } = await import("../../../display/doctor.ts");
  ui.print(["", ...reportText(await ui.client.call("doctor"))]);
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
  await ui.ask.confirm("Remove these orphans?", "A worktree that may hold unsaved work is kept.");
  ui.say(succeeded(gcSummary(await ui.client.call("gc"))));
}

async function stop(ui: Ui): Promise<void> {
  await ui.ask.confirm(
    "Stop the daemon?",
    "Running steps are interrupted, and start again with it.",
  );
  await ui.client.call("daemon_stop");
}
