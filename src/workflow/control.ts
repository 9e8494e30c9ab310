import type { StepContext } from "../template/context.ts";
import { TemplateError } from "../template/error.ts";
import { renderText } from "../template/step.ts";
import { quoted } from "./language/wording.ts";

/** The items of a `for_each`: every line that its templates render, trimmed, blanks dropped. */
export function expandItems(forEach: readonly string[], context: StepContext): string[] {
  return forEach
    .flatMap((source) => renderText(source, context).split("\n"))
    .map((line) => line.trim())
    .filter(Boolean);
}

type GuardVerdict =
  | { ok: true; pass: boolean; rendered: string }
  | { ok: false; message: string; rendered?: string };

export function evaluateGuard(source: string, context: StepContext): GuardVerdict {
  let rendered: string;
  try {
    rendered = renderText(source, context).trim();
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { ok: false, message: error.message };
  }
  if (rendered === "true" || rendered === "false") {
    return { ok: true, pass: rendered === "true", rendered };
  }
  const message = `the guard rendered ${quoted(rendered)}, not true or false; ` +
    "make it a comparison, such as {{ eq .Steps.test.ExitCode 0 }}";
  return { ok: false, message, rendered };
}
