import type { StepContext } from "../../template/context.ts";
import { TemplateError } from "../../template/error.ts";
import { renderCommand, renderText } from "../../template/step.ts";
import { evaluateGuard } from "../control.ts";
import { allTemplates, type TemplateAt } from "../language/templates.ts";
import { DEFAULT_SHELL } from "../platform.ts";
import { contextAt, itemFor, PLACEHOLDER, type Site, type Unknown } from "./context.ts";

export interface RenderedField {
  /** The template's path within its step, such as `prompt` or `lanes[0].if`. */
  field: string;
  output?: string;
  error?: string;
  warning?: string;
}

type Outcome = Omit<RenderedField, "field">;

const OWN_PATH = "steps[0].";

/** Executes the templates that belong to the step at `site`, its guard first. */
export function renderTemplates(site: Site): RenderedField[] {
  return [...allTemplates({ ...site.workflow, steps: [site.step] })]
    .filter(({ step }) => step === site.step)
    .map((template) => ({
      field: template.path.slice(OWN_PATH.length),
      ...render(template, site),
    }));
}

function render(template: TemplateAt, site: Site): Outcome {
  const { source, item, path } = template;
  const isGuard = /(^steps\[0\]|\.lane|\.lanes\[\d+\])\.if$/.test(path);
  const context = (unknown: Unknown): StepContext => ({
    ...contextAt(site, source, unknown),
    ...isGuard && { LastFailure: { Reason: "", Output: "" } },
    ...item && { Item: itemFor(source) },
  });
  const { output, error } = attempt(() => renderText(source, context(PLACEHOLDER)));
  if (error !== undefined) {
    // Nothing says what an item holds, so it is the placeholder that may be at fault.
    const doubtful = item && /(?<!Loop)\.Item\b/.test(error);
    return doubtful ? { warning: `cannot be tried without a real item: ${error}` } : { error };
  }
  if (template.command) return { output, ...shellFault(template, context) };
  const verdict = isGuard ? evaluateGuard(source, context(PLACEHOLDER)) : undefined;
  return { output, ...verdict?.ok === false && { warning: verdict.message } };
}

/** Some places in a command take only plain values, which a placeholder is not. */
function shellFault({ source, step }: TemplateAt, context: (unknown: Unknown) => StepContext) {
  const shell = step.type === "command" && step.shell || DEFAULT_SHELL;
  const fault = (unknown: Unknown) =>
    attempt(() => renderCommand(source, context(unknown), shell).display).error;
  const error = fault(PLACEHOLDER);
  if (error === undefined) return {};
  return fault(() => "1") ? { error } : { warning: `works only with plain values: ${error}` };
}

function attempt(work: () => string): Outcome {
  try {
    return { output: work() };
  } catch (error) {
    if (error instanceof TemplateError) return { error: error.message };
    throw error;
  }
}
