import { plural } from "../../../base/text.ts";
import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { Loaded } from "../../ui/feedback/states.tsx";
import { Entry, useEntryKeys } from "../../ui/layout/entry.tsx";
import { Page, Panel } from "../../ui/layout/page.tsx";
import { ProjectFilter, useProjectFilter } from "../../ui/task/project-filter.tsx";
import { useProjects, useWorkflows } from "../../ui/task/queries.ts";
import { NewWorkflow } from "./create.tsx";
import { SCOPES, Verdict, workflowHref } from "./verdict.tsx";

export function WorkflowsPage() {
  const projects = useProjects();
  // A project's list has the global and built-in workflows too, so it is the better one to open on.
  const usual = projects.data?.[0]?.id;
  const project = useProjectFilter(usual);
  const workflows = useWorkflows(project);
  useEntryKeys("workflow");
  return (
    <Page
      title="Workflows"
      lead="A project's own workflow replaces a global one of its name, and that a built-in one."
      actions={projects.data && (
        <>
          <ProjectFilter none="No project" usual={usual} />
          <NewWorkflow project={project} />
        </>
      )}
    >
      <Loaded query={projects.data ? workflows : { ...projects, data: undefined }}>
        {(workflows) =>
          (["project", "global", "builtin"] as const).map((scope) =>
            (project || scope !== "project") && (
              <ScopeList
                key={scope}
                scope={scope}
                project={project}
                workflows={workflows.filter((each) => each.scope === scope)}
              />
            )
          )}
      </Loaded>
    </Page>
  );
}

interface ScopeListProps {
  scope: WorkflowEntry["scope"];
  project?: number;
  workflows: WorkflowEntry[];
}

function ScopeList({ scope, project, workflows }: ScopeListProps) {
  const title = (
    <>
      {SCOPES[scope]} <span class="count">{workflows.length}</span>
    </>
  );
  return (
    <Panel flush title={title}>
      {workflows.length === 0 && <p class="panel-body muted">None yet.</p>}
      <ul>
        {workflows.map((workflow) => (
          <li key={workflow.file ?? workflow.name}>
            <Entry
              href={workflowHref(workflow, { project })}
              title={workflow.name}
              about={workflow.errors?.[0]?.message ?? workflow.fault?.message ??
                (workflow.description || workflow.steps.map(({ id }) => id).join(" → "))}
            >
              {workflow.last_good && <span class="wide-only">last good version runs</span>}
              <Verdict workflow={workflow} />
              {!workflow.error && (
                <span class="wide-only">{plural(workflow.steps.length, "step")}</span>
              )}
            </Entry>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
