import { conflict } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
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

export const retries = [
  retrying({ label: "Edit the step and retry", key: "edit_retry" }, isBlocked, editStep),
  retrying({ label: "Retry on another branch" }, isBlocked, async (ui, task) => ({
    branch_override: await ui.ask.text({
      label: "Branch",
      initial: task.branch_name,
      required: true,
    }),
  })),
  retrying(
    { label: "Retry without some lanes" },
    (task) => task.block_reason === "lane_failed",
    dropLanes,
  ),
];

interface Editable {
  id: string;
  prompt?: string;
  run?: string;
  steps?: Editable[];
}

async function editStep(ui: Ui, { id, current_step }: Task): Promise<Change> {
  const [{ definition }, runs] = await Promise.all([
    ui.client.call("task_workflow", { id }),
    ui.client.call("task_steps", { id }),
  ]);
  const top = (definition?.steps as Editable[] | undefined)?.[current_step];
  const failed = runs.toSorted((a, b) => a.id - b.id)
    .findLast((run) => run.step_index === current_step && run.state === "failed");
  const step = top?.steps?.find((member) => member.id === failed?.step_id) ?? top;
  const source = step?.prompt ?? step?.run;
  if (!step || source === undefined) throw conflict("this step has no prompt or command to edit");
  const text = await ui.ask.edit(source, `${step.id}.${step.prompt ? "md" : "sh"}`);
  if (!text.trim()) throw new Cancelled();
  if (text.trim() !== source.trim()) {
    return { [step.prompt ? "prompt_override" : "run_override"]: text };
  }
  await ui.ask.confirm(`Nothing was changed. Retry step "${step.id}" as it is?`);
  return {};
}

async function dropLanes(ui: Ui, { id }: Task): Promise<Change> {
  const lanes = await ui.client.call("task_list", { query: { parent_id: id, archived: "all" } });
  const choices = lanes.flatMap(({ lane_id: value, state }) =>
    value && state !== "done" ? [{ value, label: value, note: state }] : []
  );
  const drop_lanes = await ui.ask.pickMany({ label: "Go on without", choices });
  if (drop_lanes.length === 0) throw new Cancelled();
  return { drop_lanes };
}
