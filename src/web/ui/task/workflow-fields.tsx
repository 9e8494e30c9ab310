import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { joined } from "../../../display/format.ts";
import { FieldFault } from "../controls/fault.tsx";
import { Check, type Option, Select, TextField } from "../controls/fields.tsx";

type Field = WorkflowEntry["fields"][number];
type Values = Record<string, string>;

/** Those that cannot run are listed too, so that nobody wonders where they went. */
export function workflowOptions(workflows: readonly WorkflowEntry[]): Option[] {
  return workflows.filter(({ hidden }) => !hidden).map((workflow) => {
    const { name, last_good } = workflow;
    const fault = whyUnusable(workflow);
    const note = last_good ? "its last good version" : fault;
    return [name, note ? `${name} (${note})` : name, !!fault];
  });
}

/** In a few words; nothing if a task can start from it. */
export function whyUnusable(workflow: WorkflowEntry): string | undefined {
  if (workflow.last_good) return undefined;
  if (workflow.error) return "has errors";
  if (workflow.fault) return "cannot run";
  return workflow.platform_supported ? undefined : "not for this system";
}

/** What to send for a workflow's fields: each as it is on show, but a blank only if `takesBlank`. */
export function fieldValues(
  fields: readonly Field[],
  entered: Values,
  takesBlank?: (name: string) => boolean,
): Values {
  const pairs = fields.map((field) => [field.name, valueOf(field, entered)] as const);
  return Object.fromEntries(pairs.filter(([name, value]) => value || takesBlank?.(name)));
}

/** What was entered under this name for another workflow counts only if this control shows it. */
function valueOf(field: Field, entered: Values): string {
  const value = Object.hasOwn(entered, field.name) ? entered[field.name] : undefined;
  return typeof value === "string" && canShow(field, value) ? value : field.default ?? "";
}

function canShow(field: Field, value: string): boolean {
  if (!value || field.type === "string") return true;
  const choices = choicesOf(field);
  if (!choices) return /^-?\d*\.?\d+(e[+-]?\d+)?$/i.test(value);
  return (field.multiple ? value.split(",") : [value]).every((each) =>
    choices.includes(each.trim())
  );
}

function choicesOf({ type, values }: Field): readonly string[] | undefined {
  return type === "boolean" ? ["true", "false"] : values;
}

interface FieldsProps {
  fields: readonly Field[];
  values: Values;
  /** Gets only the field that changed. */
  onChange(changed: Values): void;
}

export function WorkflowFields({ fields, values, onChange }: FieldsProps) {
  return (
    <>
      {fields.map((field) => (
        <TypedField
          key={field.name}
          field={field}
          value={valueOf(field, values)}
          onChange={(value) => onChange({ [field.name]: value })}
        />
      ))}
    </>
  );
}

function TypedField(props: { field: Field; value: string; onChange(value: string): void }) {
  const { field: { name, type, required, description, pattern, multiple, ...field }, ...bound } =
    props;
  const label = `${field.label ?? name}${required ? "" : " (optional)"}`;
  const hint = joined(" ", description, pattern && `Must match ${pattern}`);
  const shared = {
    name: `fields.${name}`,
    label,
    hint,
    required,
    edited: bound.value !== (field.default ?? ""),
    ...bound,
  };
  const choices = choicesOf(props.field);
  if (!choices) {
    const numeric = type === "string" ? {} : { type: "number" as const };
    return <TextField {...shared} {...numeric} step={type === "number" ? "any" : undefined} />;
  }
  if (!multiple) {
    const options = choices.map((each): Option => [each, each]);
    return <Select {...shared} options={[["", required ? "Choose…" : "None"], ...options]} />;
  }
  const picked = bound.value.split(",").map((each) => each.trim());
  const toggle = (choice: string, on: boolean) =>
    bound.onChange(
      choices.filter((each) => each === choice ? on : picked.includes(each)).join(","),
    );
  return (
    <fieldset class="field" data-field={shared.name}>
      <legend>{label}</legend>
      <div class="row page-lead">
        {choices.map((each) => (
          <Check
            key={each}
            label={each}
            checked={picked.includes(each)}
            onChange={(on) => toggle(each, on)}
          />
        ))}
      </div>
      <FieldFault name={shared.name} />
      {hint && <p class="hint">{hint}</p>}
    </fieldset>
  );
}
