import type { Client } from "../../client/client.ts";
import type { Task, TaskDetail } from "../../contract/tasks/tasks.ts";
import { costWords, stateInSentence, tokens } from "../../display/format.ts";
import { labelled } from "../../display/table.ts";
import { checkedFact } from "../../display/task/checked.ts";
import { totals, treeCostWords } from "../../display/task/facts.ts";
import { stdout } from "../../display/terminal.ts";
import { paint, type Text } from "../../display/text.ts";
import { warn } from "../output/messages.ts";
import { waitingFor } from "../task/attention.ts";
import { changeRows } from "../task/changes.ts";
import { nextCommands } from "../task/next-commands.ts";
import { isLanded, landedWords } from "../../display/task/landing.ts";
import { tasksNamed } from "../../display/task/waits.ts";

export function printOpening(task: Task, projectName: string): void {
  stdout.lines([
    [paint.bold(`task ${task.id}`), `  ${task.title}`],
    paint.dim(
      `${task.workflow} in ${projectName}, on ${task.branch_name} from ${task.base_branch}` +
        (task.after.length > 0 ? `, after ${tasksNamed(task.after)}` : ""),
    ),
  ]);
}

/** How a task stands, what it cost and changed, and what can be done with it. */
export async function printSummary(client: Client, seen: TaskDetail, warned: string[] = []) {
  // Until it is measured, a task whose work is all on its base would be offered for landing.
  const task = seen.landed_sha && !seen.changes
    ? await client.call("task_get", { id: seen.id, query: { measure: true } })
    : seen;
  stdout.lines(["", paint.bold(`task ${task.id} is `, stateInSentence(task))]);
  stdout.lines(labelled(
    [
      ["checked", checkedFact(task)],
      ["cost", cost(task)],
      ...await changeRows(client, task),
      ["landed", isLanded(task) && landedWords(task)],
      ["worktree", task.worktree_path],
    ],
    9,
    "  ",
  ));
  task.warnings?.filter((warning) => !warned.includes(warning)).forEach(warn);
  const wanted = waitingFor(task);
  if (wanted.length > 0) stdout.lines(["", ...wanted]);
  await printNext(task);
}

export async function printNext(task: Task): Promise<void> {
  stdout.lines(["", paint.bold("Next:"), ...await nextCommands(task)]);
}

function cost(task: TaskDetail): Text {
  const own = totals(task.steps ?? []);
  if (task.children?.cost_usd) return treeCostWords(task);
  const used = tokens(own.input_tokens, own.output_tokens);
  if (own.cost_usd === null) return used ? `${used} tokens` : "none reported";
  return [costWords(own), used && paint.dim(` (tokens: ${used})`)];
}
