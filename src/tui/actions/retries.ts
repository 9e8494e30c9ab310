import { askForCap } from "./cap.ts";
import { conflict } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { stateWords } from "../../display/states.ts";
import { partsOf } from "../../display/task/editable.ts";
import type { Ui } from "../core/view.ts";
import { Cancelled } from "../prompts/prompt.ts";
import { type ShownTask, stepOf, type TaskAction } from "./action.ts";

type Change = Body<"task_retry">;

/** A retry that first changes something about the task. */
function retrying(
  action: Pick<TaskAction, "label" | "key">,
  when: (task: Task) => boolean,
  ask: (ui: Ui, task: ShownTask) => Promise<Change>,
): TaskAction {
  return {
    ...action,
    name: "retry",
    decides: true,
    applies: (task) => task.available_actions.includes("retry") && when(task),
    async prepare(ui, [task]) {
      const body = await ask(ui, task);
      return async ({ id, decision }) => {
        await ui.client.call("task_retry", { id, body: { ...body, decision } });
        return `Retrying ${stepOf(task)} of task ${id}`;
      };
    },
  };
}

const isBlocked = ({ state }: Task) => state === "blocked";
const isEditable = (task: Task) => task.available_actions.includes("edit_retry");

export const retries = [
  retrying({ label: "Edit the step and retry", key: "edit_retry" }, isEditable, editStep),
  retrying({ label: "Retry on another branch" }, isBlocked, async (ui, task) => ({
    branch_override: await ui.ask.text({
      label: "Branch",
      field: "branch_override",
      initial: task.branch_name,
      required: true,
    }),
  })),
  retrying(
    { label: "Retry with a higher cost cap" },
    (task) => task.block_reason === "cost_limit",
    async (ui, task) => ({ max_task_cost_usd: await askForCap(ui, task.max_task_cost_usd) }),
  ),
  retrying(
    { label: "Retry without some lanes" },
    (task) => task.block_reason === "lane_failed",
    dropLanes,
  ),
];

async function editStep(ui: Ui, { id }: Task): Promise<Change> {
  const { editable_steps: steps = [] } = await ui.client.call("task_get", { id });
  const choices = steps.flatMap((step) =>
    partsOf(step).map((part) => {
      const isAtFault =
        (part.key === "check_override") === (step.failure_reason === "check_failed");
      const note = isAtFault && step.failure_reason ? "failed" : undefined;
      return { value: { step, part }, label: `The ${part.noun} of "${step.id}"`, note };
    })
  );
  if (choices.length === 0) throw conflict("this step has no prompt or command to edit");
  const { step, part } = choices.length === 1 ? choices[0]!.value : await ui.ask.pick({
    label: "Edit",
    choices,
    initial: choices.find(({ note }) => note)?.value,
  });
  const text = await ui.ask.edit(part.text, part.file);
  if (!text.trim()) throw new Cancelled();
  if (text.trim() !== part.text.trim()) return { step: step.id, [part.key]: text };
  await ui.ask.confirm(`Nothing was changed. Retry step "${step.id}" as it is?`);
  return {};
}

async function dropLanes(ui: Ui, { id }: Task): Promise<Change> {
  const lanes = await ui.client.call("task_list", { query: { parent_id: id, archived: "all" } });
  const choices = lanes.flatMap(({ lane_id: value, state }) =>
    value && state !== "done" ? [{ value, label: value, note: stateWords(state) }] : []
  );
  const drop_lanes = await ui.ask.pickMany({ label: "Go on without", choices });
  if (drop_lanes.length === 0) throw new Cancelled();
  return { drop_lanes };
}
