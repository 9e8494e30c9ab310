import type { WorkflowEntry } from "../../contract/workflows.ts";
import { orderChoices, valueFault } from "../../workflow/fields.ts";
import type { Ui } from "../core/view.ts";

export type Field = WorkflowEntry["fields"][number];

/** The workflows that a project's tasks can run. */
export async function usableWorkflows(ui: Ui, project_id: number): Promise<WorkflowEntry[]> {
  const { workflows } = await ui.client.call("workflow_list", { query: { project_id } });
  return workflows.filter((entry) => !entry.error && entry.platform_supported);
}

export function askWorkflow(ui: Ui, workflows: WorkflowEntry[], current?: string) {
  return ui.ask.pick({
    label: "Workflow",
    choices: workflows.map((value) => ({ value, label: value.name, note: value.description })),
    initial: workflows.find(({ name }) => name === current),
  });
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
