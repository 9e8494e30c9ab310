// Finished work, several tasks at a time.
import type { TaskRow, Try } from "../../contract/tasks/tasks.ts";
import {
  briefCost,
  costWords,
  inStateColour,
  inTone,
  joined,
  roughly,
} from "../../display/format.ts";
import { reasonWords, stateWords } from "../../display/states.ts";
import { printTable } from "../../display/table.ts";
import { CHECKED_WORDS } from "../../display/task/checked.ts";
import { hasFailedToLand } from "../../display/task/landing.ts";
import { changesWords } from "../../display/task/review.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { stdout } from "../../display/terminal.ts";
import { indented, paint, type Text } from "../../display/text.ts";
import { isUndecided } from "../../task/tries.ts";
import { advise, type JsonOption } from "../output/messages.ts";

const RESULT_CHARACTERS = 80;

export async function printToReview(tasks: TaskRow[], options: JsonOption): Promise<void> {
  if (tasks.length === 0) return stdout.line("Nothing to review.");
  await printTable(
    ["ID", "AGENT", "CHECKED", "CHANGES", "BEHIND", "COST", "NOTE", "TITLE", "RESULT"],
    tasks.map((task) => [
      task.id,
      task.agent,
      checkedCell(task),
      changesWords(task),
      task.changes?.behind,
      briefCost(task.tree_cost),
      noteOn(task),
      task.title,
      task.result_line && shortened(task.result_line),
    ]),
  );
  advise(options, "Read one with: vincent task diff ID\nLand some with: vincent task land ID…");
}

function checkedCell({ checked }: TaskRow): Text {
  return inTone(CHECKED_WORDS[checked].tone, checked);
}

function noteOn(task: TaskRow): Text {
  if (hasFailedToLand(task)) {
    return paint.red(`not landed: ${reasonWords(task.land_failure!.reason)}`);
  }
  if (isUndecided(task)) return `one of ${task.tries!.ids.length} tries`;
  const ids = task.waits_for.map(({ task_id }) => task_id);
  return ids.length > 0 && `after ${tasksNamed(ids)}`;
}

function shortened(line: string): string {
  const characters = [...line];
  if (characters.length <= RESULT_CHARACTERS) return line;
  return `${characters.slice(0, RESULT_CHARACTERS - 1).join("")}…`;
}

export async function printTries(tries: Try[]): Promise<void> {
  await printTable(
    ["ID", "AGENT", "STATE", "CHECKED", "CHANGES", "TIME", "COST"],
    tries.map((each) => [
      each.id,
      joined(" ", each.agent, each.model),
      [
        inStateColour(each.state, stateWords(each.state)),
        each.tries!.picked === each.id && " (picked)",
      ],
      checkedCell(each),
      changesWords(each),
      each.work_ms > 0 && roughly(each.work_ms),
      costWords(each),
    ]),
  );
  for (const { id, final_message, block_detail } of tries) {
    const said = block_detail?.split("\n")[0] ?? final_message;
    if (said) stdout.lines(["", paint.bold(`task ${id}:`), ...indented(said.trim())]);
  }
  if (!tries.some(isUndecided)) return;
  stdout.lines(["", "Read one with: vincent task diff ID", "Keep one with: vincent task pick ID"]);
}
