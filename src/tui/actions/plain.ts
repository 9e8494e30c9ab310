import { joined } from "../../display/format.ts";
import { branchLines } from "../../display/task/facts.ts";
import { named, stepOf, type TaskAction } from "./action.ts";
import { askToDeleteBranch } from "./removal.ts";

type Plain = "pause" | "resume" | "cancel";
type Verdict = "approve" | "reject" | "retry" | "skip";

/** With a `consequence` it is confirmed first, as anything done to several tasks is. */
function plain(name: Plain, label: string, past: string, consequence?: string): TaskAction {
  return {
    name,
    label,
    key: name === "resume" ? "pause" : name,
    hint: name,
    bulk: true,
    async prepare(ui, tasks) {
      if (consequence || tasks.length > 1) {
        await ui.ask.confirm(`${label} ${named(tasks)}?`, consequence);
      }
      return async ({ id }) => {
        const { state } = await ui.client.call(`task_${name}`, { id });
        const isLater = name === "pause" && state !== "paused";
        return isLater ? `Task ${id} will pause before its next step` : `${past} task ${id}`;
      };
    },
  };
}

/** As `plain`, for what decides the step at which a task was shown. */
function verdict(name: Verdict, label: string, past: string, consequence?: string): TaskAction {
  const [verb] = label.split(" ");
  return {
    name,
    label,
    key: name,
    hint: name,
    bulk: true,
    decides: true,
    async prepare(ui, tasks) {
      if (tasks.length > 1) {
        const steps = tasks.map((task) => `${stepOf(task)} of ${named([task])}`);
        await ui.ask.confirm(`${verb} ${named(tasks)}?`, joined("\n", consequence, ...steps));
      } else if (consequence) {
        await ui.ask.confirm(`${verb} ${stepOf(tasks[0])} of ${named(tasks)}?`, consequence);
      }
      return async (task) => {
        const { id, decision } = task;
        await ui.client.call(`task_${name}`, { id, body: { decision } });
        return `${past} ${stepOf(task)} of task ${id}`;
      };
    },
  };
}

export const pause = plain("pause", "Pause", "Paused");
export const resume = plain("resume", "Resume", "Resumed");
export const approve = verdict("approve", "Approve", "Approved");
export const retry = verdict("retry", "Retry the step", "Retrying");
export const reject = verdict("reject", "Reject", "Rejected", "It blocks at its gate.");
export const skip = verdict(
  "skip",
  "Skip the step",
  "Skipped",
  "It goes on without this step.",
);
export const cancel = plain(
  "cancel",
  "Cancel",
  "Cancelled",
  "It is aborted; its files and branch stay.",
);

export const remove: TaskAction = {
  name: "delete",
  label: "Delete for good",
  key: "delete",
  hint: "delete",
  bulk: true,
  // Newest first, as a lane keeps its parent from being deleted.
  gather: (_ui, tasks) => tasks.toSorted((a, b) => b.id - a.id),
  async prepare(ui, tasks) {
    await ui.ask.confirm(
      `Delete ${named(tasks)}?`,
      "Its record and transcripts are deleted permanently.",
    );
    const delete_branch = await askToDeleteBranch(ui, tasks.length);
    return async ({ id }) => {
      const { branch } = await ui.client.call("task_delete", { id, body: { delete_branch } });
      return joined(";", `Deleted task ${id}`, branchLines(branch)[0]?.slice(1));
    };
  },
};

export const priority: TaskAction = {
  name: "priority",
  label: "Change the priority",
  bulk: true,
  async prepare(ui, [first]) {
    const text = await ui.ask.text({
      label: "Priority (higher runs first)",
      initial: String(first.priority),
      check: (text) => /^\s*-?\d+\s*$/.test(text) ? undefined : "Give a whole number, such as 5",
    });
    return async ({ id }) => {
      const task = await ui.client.call("task_patch", { id, body: { priority: Number(text) } });
      return `Task ${id} has priority ${task.priority}`;
    };
  },
};
