import { messageOf } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { withControls } from "../../display/controls.ts";
import { joined } from "../../display/format.ts";
import { statePhrase } from "../../display/states.ts";
import { paint, type Text } from "../../display/text.ts";
import { succeeded } from "../core/commands.ts";
import type { Command, Ui } from "../core/view.ts";
import { Cancelled, hintLine } from "../prompts/prompt.ts";
import { applies, type ShownTask, type Some, type TaskAction } from "./action.ts";
import { TASK_ACTIONS } from "./all.ts";

type Unmark = (id: number) => void;

/** What can be done to one task now. */
export function taskCommands(ui: Ui, task: ShownTask): Command[] {
  return TASK_ACTIONS.filter((action) => applies(action, task)).map((action) => ({
    ...action,
    hint: action.isHinted?.(task) === false ? undefined : action.hint,
    decides: action.decides ? task.decision : undefined,
    run: () => act(ui, action, [task]),
  }));
}

/** What can be done to any of the marked tasks. `unmark` hears of each to which it was done. */
export function bulkCommands(ui: Ui, marked: ShownTask[], unmark: Unmark): Command[] {
  return TASK_ACTIONS
    .filter((action) => action.bulk && marked.some((task) => applies(action, task)))
    .map((action) => ({
      ...action,
      decides: action.decides ? marked.map(({ decision }) => decision).join() : undefined,
      run: () => act(ui, action, marked, unmark),
    }));
}

/** Does it to those of the tasks that allow it. With `unmark` they are the marked ones. */
export async function act(ui: Ui, action: TaskAction, chosen: ShownTask[], unmark?: Unmark) {
  const able = chosen.filter((task) => applies(action, task));
  const tasks = await action.gather?.(ui, able) ?? able;
  ui.ask.about(`${action.label} ${tasks.map(({ id }) => id)}`);
  const perform = await action.prepare(ui, tasks as unknown as Some<ShownTask>);
  if (!unmark && tasks.length === 1) return ui.say(succeeded(await perform(tasks[0]!)));

  const refusals = chosen.filter((task) => !able.includes(task))
    .map(({ id, state }) => refusal(id, `cannot ${action.name} while it is ${statePhrase(state)}`));
  let [count, left] = [0, tasks.length];
  await ui.stoppable(async (signal) => {
    const progress = () => `${action.label}: ${count} of ${plural(tasks.length, "task")}`;
    signal.onabort = () => ui.say([progress(), paint.yellow("  stopping…")]);
    for (const task of tasks) {
      if (signal.aborted) return;
      ui.say([progress(), "  ", hintLine([["esc", "stop"]])]);
      try {
        await perform(task);
        unmark?.(task.id);
        count++;
      } catch (error) {
        if (error instanceof Cancelled) return;
        refusals.push(refusal(task.id, withControls("tui", messageOf(error), task.id)));
      }
      left--;
    }
  });
  ui.print(refusals);
  const done = `${action.label}: ${plural(count, "task")}`;
  const rest = joined(
    ", ",
    refusals.length && `${refusals.length} refused`,
    left && `stopped with ${left} not touched`,
  );
  ui.say(rest ? [done, paint.yellow(`; ${rest}`, unmark && " and still marked")] : succeeded(done));
}

function refusal(id: number, why: string): Text {
  return [paint.red(`✗ task ${id}: `), why];
}
