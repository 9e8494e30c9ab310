import type { Project } from "../../../contract/projects.ts";
import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { LAST_GOOD } from "../../../display/workflow.ts";
import { Notice } from "../../ui/feedback/states.tsx";
import { whyUnusable } from "../../ui/task/workflow-fields.tsx";
import { workflowHref } from "../workflows/verdict.tsx";

interface NoticeProps {
  project: Project;
  name: string;
  /** Absent if the project has none of that name. */
  workflow?: WorkflowEntry;
}

/** Why the chosen workflow will not run, or not as its file now stands. */
export function WorkflowNotice({ project, name, workflow }: NoticeProps) {
  if (!workflow) {
    return (
      <div role="alert">
        <Notice tone="bad" title={`${project.name} has no workflow “${name}”. Choose another.`} />
      </div>
    );
  }
  const { last_good, error, fault } = workflow;
  if (!last_good && !whyUnusable(workflow)) return null;
  return (
    <div role="alert">
      <Notice
        tone={last_good ? "attention" : "bad"}
        title={last_good ? `“${name}” has errors. ${LAST_GOOD}` : `“${name}” cannot run`}
      >
        <p class="prose">{error ?? fault?.message ?? "It is not for this system."}</p>
        <a href={workflowHref(workflow, { project: project.id })}>Open {name}</a>
      </Notice>
    </div>
  );
}
