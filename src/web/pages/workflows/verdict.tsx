import { invalid } from "../../../base/errors.ts";
import { plural } from "../../../base/text.ts";
import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { LAST_GOOD } from "../../../display/workflow.ts";
import { href } from "../../shell/router.ts";
import { Badge } from "../../ui/feedback/badge.tsx";
import { explain } from "../../ui/feedback/explain.ts";
import { Notice } from "../../ui/feedback/states.tsx";

export const SCOPES = { project: "This project", global: "Global", builtin: "Built in" };

type Judged = Pick<WorkflowEntry, "error" | "errors" | "fault" | "warnings" | "platform_supported">;

/** Nothing, for a workflow that is in order. */
export function Verdict({ workflow }: { workflow: Judged }) {
  const { error, errors, fault, warnings = [], platform_supported } = workflow;
  if (error) return <Badge tone="bad">{plural(errors?.length || 1, "error")}</Badge>;
  if (fault) return <Badge tone="bad">Cannot run</Badge>;
  if (!platform_supported) return <Badge tone="quiet">Not for this system</Badge>;
  if (warnings.length === 0) return null;
  return <Badge tone="attention">{plural(warnings.length, "warning")}</Badge>;
}

/** What a task that asks for it by name gets, where that is not this file as it stands. */
export function Standing({ workflow: { name, fault, last_good, hidden }, project }: {
  workflow: Judged & Pick<WorkflowEntry, "name" | "last_good" | "hidden">;
  project?: number;
}) {
  if (last_good) return <Notice tone="attention" title={LAST_GOOD} />;
  if (hidden) {
    return (
      <Notice tone="attention" title="Another file has this name, so this one does not run">
        <a href={workflowHref({ name }, { project })}>Open the other {name}</a>
      </Notice>
    );
  }
  if (!fault) return null;
  const { message, hint } = explain(invalid(fault.message, fault));
  return (
    <Notice tone="bad" title={message}>
      {hint && <p class="prose">{hint}</p>}
    </Notice>
  );
}

/** With its `file`, the address outlasts a change of name, and tells two of one name apart. */
export function workflowHref(
  { name, file }: { name: string; file?: string },
  search: { project?: number; step?: string },
): string {
  return href(`/workflows/${encodeURIComponent(name)}`, { ...search, file });
}
