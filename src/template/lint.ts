import { located, TemplateError } from "./error.ts";
import { FUNCTIONS } from "./language/functions.ts";
import { parse } from "./language/parser.ts";
import type { Template } from "./language/syntax.ts";
import { commandWarnings } from "./lint/commands.ts";
import { type MemberOptions, memberWarnings } from "./lint/members.ts";
import type { Dialect } from "./shell/command.ts";

interface LintOptions extends MemberOptions {
  /** Set for a `run` or `check`. */
  shell?: Dialect;
  /** Set for an `if`. */
  guard?: boolean;
}

/** Each warning costs a search for its line and a near name, and few people read past these. */
const MAX_WARNINGS = 20;

/** What can be said against a step's template without rendering it. */
export function lintStepTemplate(
  source: string,
  options: LintOptions,
): { error?: string; warnings: string[] } {
  try {
    const template = parse(source, FUNCTIONS);
    const warnings = [
      ...memberWarnings(template, options),
      ...(options.shell ? commandWarnings(template, options.shell) : []),
    ].slice(0, MAX_WARNINGS).map(({ span, explain }) => located(span, explain()));
    const hopeless = options.guard && guardWarning(template);
    return { warnings: [...new Set(hopeless ? [hopeless, ...warnings] : warnings)] };
  } catch (error) {
    if (error instanceof TemplateError) return { error: error.message, warnings: [] };
    throw error;
  }
}

/** Why a guard can never give a verdict: it prints other text, as in `${{ x }}` or `{{ x }} == 0`. */
function guardWarning({ body }: Template): string | undefined {
  const text = body.map((node) => node.kind === "text" ? node.text : "").join("").trim();
  if (["", "true", "false"].includes(text)) return undefined;
  return "text outside {{ }} is printed as it is, so this guard never gives true or false; " +
    "write one comparison, such as {{ eq .Steps.test.ExitCode 0 }}";
}
