import { VincentError } from "../../base/errors.ts";
import { applyFields } from "../../workflow/fields.ts";
import { allTemplates } from "../../workflow/language/templates.ts";
import type { Finding, Workflow } from "../../workflow/model.ts";
import { type PreviewStep, previewWorkflow } from "../../workflow/render/preview.ts";
import { checkSelections } from "../../workflow/selection.ts";
import { EXIT } from "../command.ts";
import { printJson } from "../output/messages.ts";
import { type RenderInputs, renderInputs, type RenderOptions } from "./render-inputs.ts";
import { printRendering, type Remark, type Rendering } from "./render-text.ts";
import { parseFile } from "./sources.ts";

type Result = Pick<Rendering, "steps" | "errors" | "warnings">;

export async function render(file: string, options: RenderOptions): Promise<number> {
  const inputs = await renderInputs(options);
  const parsed = await parseFile(file, inputs.rules);
  const { steps, errors, warnings } = parsed.workflow
    ? await rehearse(parsed.workflow, inputs).catch(refused)
    : { steps: [], errors: parsed.errors, warnings: [] };
  const foreseen = parsed.warnings.filter((each) => !hasComeTrue(each, errors, parsed.workflow));
  const rendering: Rendering = {
    file,
    name: parsed.name,
    ok: errors.length === 0,
    steps,
    errors,
    warnings: [...inputs.warnings, ...foreseen, ...warnings],
  };
  if (options.json) printJson(rendering);
  else printRendering(rendering);
  return rendering.ok ? EXIT.ok : EXIT.refused;
}

/** Throws what would refuse a task of this workflow with the values that were given. */
async function rehearse(
  written: Workflow,
  { known, rules, expand }: RenderInputs,
): Promise<Result> {
  const workflow = await expand(written);
  const given = known.fields ?? {};
  const fields = applyFields(
    workflow.fields.filter(({ name }) => Object.hasOwn(given, name)),
    given,
  );
  const overridden = known.agent || known.model || known.effort;
  const doubts = overridden
    ? checkSelections(workflow, { ...known, restricted: false }, rules.agents)
    : [];
  const steps = previewWorkflow(workflow, { ...known, fields }, rules.agents);
  return {
    steps,
    errors: remarksIn(steps, "error"),
    warnings: [...doubts.map((message) => ({ message })), ...remarksIn(steps, "warning")],
  };
}

/** Whether the template that was warned of has failed. Matched by id, as includes shift paths. */
function hasComeTrue(warning: Finding, errors: Remark[], written?: Workflow): boolean {
  const template = written && allTemplates(written).find(({ path }) => path === warning.path);
  if (!template) return false;
  return errors.some(({ step, field }) =>
    step === template.step.id && template.path.endsWith(`.${field}`)
  );
}

function refused(error: unknown): Result {
  if (!(error instanceof VincentError)) throw error;
  return { steps: [], errors: [{ message: error.message }], warnings: [] };
}

function remarksIn(steps: readonly PreviewStep[], level: "error" | "warning"): Remark[] {
  return steps.flatMap(({ id, path, fields }) =>
    fields.flatMap(({ field, [level]: message }) =>
      message ? [{ step: id, field, path: `${path}.${field}`, message }] : []
    )
  );
}
