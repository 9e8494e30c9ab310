import { render } from "../../../display/text.ts";
import type { Step } from "../../../workflow/model.ts";
import { Badge } from "../../ui/feedback/badge.tsx";
import { Facts, Panel } from "../../ui/layout/page.tsx";
import { workflowHref } from "./verdict.tsx";

/** The keys that hold long text, with a heading for each. */
const TEXTS = {
  if: "Condition",
  prompt: "Prompt",
  run: "Command",
  instructions: "Instructions",
  check: "Check",
};

/** The heading or the graph shows these. */
const SHOWN_ELSEWHERE = ["id", "name", "type", "steps", "lanes", "lane", ...Object.keys(TEXTS)];

/** One step, as its author wrote it. */
export function StepPanel({ step, project }: { step: Step; project?: number }) {
  const written: Record<string, unknown> = { ...step };
  const settings = Object.entries(step).filter(([key]) => !SHOWN_ELSEWHERE.includes(key));
  const texts = Object.entries(TEXTS).filter(([key]) => written[key]);
  const title = (
    <>
      <span class="prose">{step.name ?? step.id}</span> <Badge>{step.type}</Badge>
    </>
  );
  const included = step.type === "include" && (
    <a href={workflowHref({ name: step.workflow }, { project })}>
      Open {step.workflow}
    </a>
  );
  return (
    <Panel title={title} actions={included}>
      {settings.length > 0 && <Facts rows={settingRows(Object.fromEntries(settings))} />}
      {texts.map(([key, heading]) => (
        <div key={key} class="stack tight">
          <h3>{heading}</h3>
          <pre class="code-block">{render(String(written[key]).trimEnd(), false)}</pre>
        </div>
      ))}
      {settings.length + texts.length === 0 && (
        <p class="muted">It has no settings of its own. Choose a step inside it.</p>
      )}
    </Panel>
  );
}

/** Nested keys come out dotted, as findings name them. */
export function settingRows(settings: object, prefix = ""): [string, string][] {
  return Object.entries(settings).flatMap(([key, value]): [string, string][] => {
    if (Array.isArray(value)) return [[prefix + key, value.join(", ")]];
    if (typeof value === "object" && value) return settingRows(value, `${prefix}${key}.`);
    return [[prefix + key, String(value)]];
  });
}
