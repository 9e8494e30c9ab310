import { messageOf } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { statePhrase } from "../../display/states.ts";
import { paint, type Text } from "../../display/text.ts";
import { succeeded } from "../core/commands.ts";
import type { Command, Ui } from "../core/view.ts";
import { Cancelled } from "../prompts/prompt.ts";
import { applies, type ShownTask, type Some, type TaskAction } from "./action.ts";
import { TASK_ACTIONS } from "./all.ts";

type Unmark = (id: number) => void;

/** What can be done to one task now. */
export function taskCommands(ui: Ui, task: ShownTask): Command[] {
  return TASK_ACTIONS.filter((action) => applies(action, task)).map((action) => ({
    ...action,
    hint: action.isHinted?.(task) === false ? undefined : action.hint,
    decides: action.decides ? task.decision : undefined,
    run: async () => ui.say(succeeded(await (await action.prepare(ui, [task]))(task))),
  }));
}

/** What can be done to any of the marked tasks. `unmark` hears of each to which it was done. */
export function bulkCommands(ui: Ui, marked: ShownTask[], unmark: Unmark): Command[] {
  return TASK_ACTIONS
    .filter((action) => action.bulk && marked.some((task) => applies(action, task)))
    .map((action) => ({
      ...action,
      decides: action.decides ? marked.map(({ decision }) => decision).join() : undefined,
      run: () => actOnAll(ui, action, marked, unmark),
    }));
}

async function actOnAll(ui: Ui, action: TaskAction, marked: ShownTask[], unmark: Unmark) {
  const able = marked.filter((task) => applies(action, task));
  const perform = await action.prepare(ui, able as unknown as Some<ShownTask>);
  const refusals: Text[] = [];
  for (const task of marked) {
    try {
      if (!applies(action, task)) {
        throw new Error(`cannot ${action.name} while it is ${statePhrase(task.state)}`);
      }
      await perform(task);
      unmark(task.id);
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      refusals.push([paint.red(`✗ task ${task.id}: `), messageOf(error)]);
    }
  }
  ui.print(refusals);
  const done = `${action.label}: ${plural(marked.length - refusals.length, "task")}`;
  if (refusals.length === 0) ui.say(succeeded(done));
  else ui.say([done, paint.yellow(`; ${refusals.length} refused and still marked`)]);
}
