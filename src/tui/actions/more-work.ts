import { plural } from "../../base/text.ts";
import type { Body } from "../../contract/operations.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import type { Ui } from "../core/view.ts";
import type { TaskAction } from "./action.ts";
import { askSelection, type Selection } from "./selection.ts";
import { askField, askWorkflow, projectWorkflows } from "./workflow.ts";

type Send = (selection: Selection) => Promise<unknown>;

/** An action that starts an agent: as it is on its key, and in `:` with a choice of the agent. */
function withAgent(
  action: Pick<TaskAction, "name" | "label" | "key" | "hint">,
  ask: (ui: Ui, task: Task) => Promise<Send>,
): TaskAction[] {
  const prepare = (isChosen: boolean): TaskAction["prepare"] => async (ui, [task]) => {
    const selection = isChosen ? await askSelection(ui) : {};
    const send = await ask(ui, task);
    return async ({ id }) => {
      await send(selection);
      return `Queued task ${id} to ${action.hint}`;
    };
  };
  return [
    { ...action, prepare: prepare(false) },
    { name: action.name, label: `${action.label}, choosing the agent`, prepare: prepare(true) },
  ];
}

export const repair = withAgent(
  { name: "repair", label: "Repair", key: "repair", hint: "repair" },
  async (ui, { id }) => {
    const prompt = await ui.ask.text({ label: "What to fix", long: true, required: true });
    return (selection) => ui.client.call("task_repair", { id, body: { prompt, ...selection } });
  },
);

export const revise = withAgent(
  { name: "revise", label: "Revise", key: "revise", hint: "revise" },
  async (ui, { id }) => {
    const comments = await ui.client.call("task_comment_list", { id });
    const open = comments.filter(({ state }) => state === "open").length;
    const text = await ui.ask.text({
      label: open > 0 ? `Send ${plural(open, "comment")}` : "What to change",
      // The label changes as comments are added.
      name: "revision",
      placeholder: open > 0 ? "and anything more to say" : undefined,
      long: true,
      required: open === 0,
    });
    const prompt = text.trim() ? text : undefined;
    return (selection) => ui.client.call("task_revise", { id, body: { prompt, ...selection } });
  },
);

export const followUp = withAgent(
  { name: "follow_up", label: "Follow up", key: "follow_up", hint: "follow up" },
  async (ui, task) => {
    const work = await askWork(ui, task);
    return (selection) =>
      ui.client.call("task_follow_up", { id: task.id, body: { ...work, ...selection } });
  },
);

async function askWork(ui: Ui, task: Task): Promise<Body<"task_follow_up">> {
  const kind = await ui.ask.pick({
    label: "Follow up with",
    choices: [
      { value: "prompt", label: "Prompt", note: "for an agent" },
      { value: "run", label: "Command", note: "in the worktree" },
      { value: "workflow", label: "Workflow" },
    ],
  });
  if (kind !== "workflow") {
    const label = kind === "run" ? "Command" : "Prompt";
    return { [kind]: await ui.ask.text({ label, long: true, required: true }) };
  }
  const workflow = await askWorkflow(ui, await projectWorkflows(ui, task.project_id));
  const fields: Record<string, string> = {};
  for (const field of workflow.fields) {
    const value = await askField(ui, field, task.fields?.[field.name]);
    if (value.trim()) fields[field.name] = value;
  }
  return { workflow: workflow.name, fields };
}
