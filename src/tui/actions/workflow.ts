import type { WorkflowEntry } from "../../contract/workflows.ts";
import { workflowStatus } from "../../display/workflow.ts";
import { orderChoices, valueFault } from "../../workflow/fields.ts";
import type { Ui } from "../core/view.ts";
import type { Choice } from "../prompts/pick.ts";

export type Field = WorkflowEntry["fields"][number];

/** The workflows that a project's tasks can name, though some may not run. */
export async function projectWorkflows(ui: Ui, project_id: number): Promise<WorkflowEntry[]> {
  const { workflows } = await ui.client.call("workflow_list", { query: { project_id } });
  return workflows.filter(({ hidden }) => !hidden);
}

export function askWorkflow(ui: Ui, workflows: WorkflowEntry[], current?: string) {
  return ui.ask.pick({
    label: "Workflow",
    choices: workflows.map(choiceOf),
    initial: workflows.find(({ name }) => name === current),
  });
}

function choiceOf(value: WorkflowEntry): Choice<WorkflowEntry> {
  const { name: label, description, last_good, error, platform_supported } = value;
  if (last_good) return { value, label, note: "invalid: its last good version runs" };
  const fault = error ?? value.fault?.message ??
    (platform_supported ? undefined : "it is not for this system");
  return { value, label, fault, note: fault ? workflowStatus(value) : description };
}

/** Asks in the way that suits the field's type. Blank is no value. */
export async function askField(ui: Ui, field: Field, current = field.default): Promise<string> {
  const { required, description } = field;
  const label = field.label ?? field.name;
  const values = field.type === "boolean" ? ["true", "false"] : field.values;
  if (!values) {
    const check = (text: string) => text.trim() ? valueFault(field, text) : undefined;
    const placeholder = description ?? (required ? field.type : "optional");
    const long = field.type === "string";
    return await ui.ask.text({
      label,
      field: `fields.${field.name}`,
      initial: current,
      placeholder,
      required,
      long,
      check,
    });
  }
  const choices = values.map((value) => ({ value, label: value }));
  if (field.multiple) {
    const ticked = orderChoices(current ?? "", values).split(",");
    return (await ui.ask.pickMany({ label, choices }, ticked)).join(",");
  }
  const none = required ? [] : [{ value: "", label: "None" }];
  return await ui.ask.pick({ label, choices: [...none, ...choices], initial: current });
}
