import { useEffect, useRef } from "preact/hooks";
import type { Output } from "../../../contract/operations.ts";
import { joined } from "../../../display/format.ts";
import type { Field, Workflow } from "../../../workflow/model.ts";
import { allSteps } from "../../../workflow/walk.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate, type PageProps, useSearchParam } from "../../shell/router.ts";
import { useShortcut } from "../../ui/controls/shortcuts.tsx";
import { Findings } from "../../ui/feedback/findings.tsx";
import { graphOf } from "../../ui/graph/definition.ts";
import { type Marks, WorkflowGraph } from "../../ui/graph/graph.tsx";
import { Detail } from "../../ui/layout/detail.tsx";
import { Facts, Page, Panel } from "../../ui/layout/page.tsx";
import { useProjectFilter } from "../../ui/task/project-filter.tsx";
import { ChangeWorkflow } from "./edit.tsx";
import { settingRows, StepPanel } from "./step.tsx";
import { SCOPES, Standing, Verdict, workflowHref } from "./verdict.tsx";

type Found = Output<"workflow_definition">;

export function WorkflowPage({ params: { name = "" } }: PageProps) {
  const project = useProjectFilter();
  const query = useFollowedFile(name, project);
  return (
    <Detail noun="workflow" name={name} list={href("/workflows", { project })} query={query}>
      {(found) => (
        <Page
          title={found.name}
          lead={
            <>
              <Verdict workflow={found} />
              <span>{SCOPES[found.scope]}</span>
              {found.file && <code>{found.file}</code>}
            </>
          }
          actions={
            <>
              <ChangeWorkflow workflow={found} project={project} />
              {canStart(found) && (
                <a class="button primary" href={href("/new", { project, workflow: found.name })}>
                  Start a task
                </a>
              )}
            </>
          }
        >
          <Standing workflow={found} project={project} />
          <Findings kind="error" findings={found.errors} file={found.file} />
          <Findings kind="warning" findings={found.warnings} file={found.file} />
          {found.definition && <Anatomy found={found} definition={found.definition} />}
        </Page>
      )}
    </Detail>
  );
}

/** Keeps the address on the file that the page opened with, under whatever name that now has. */
function useFollowedFile(name: string, project?: number) {
  const [file] = useSearchParam("file");
  const [step] = useSearchParam("step");
  // Writing the file into the address must not load the page afresh.
  const pinned = useRef<{ file?: string; key: string }>(undefined);
  const key = pinned.current?.file === file ? pinned.current.key : file || name;
  const query = useQuery(
    (signal) =>
      api.call("workflow_definition", { query: { name, file, project_id: project }, signal }),
    [key, project],
    eventsOf("workflow."),
  );
  const found = query.data;
  useEffect(() => {
    // Another file stands in while this one is missing, as it may be during a save.
    if (!found?.file || (file && found.file !== file)) return;
    if (file && found.name === name) return;
    pinned.current = { file: found.file, key };
    navigate(workflowHref(found, { project, step }), { replace: true });
  }, [found, file]);
  return query;
}

function canStart({ definition, platform_supported, fault, hidden }: Found): boolean {
  return definition !== null && platform_supported && !fault && !hidden;
}

function Anatomy({ found, definition }: { found: Found; definition: Record<string, unknown> }) {
  const project = useProjectFilter();
  const [asked] = useSearchParam("step");
  const { description, fields = [], defaults = {}, steps = [] } = definition as Partial<Workflow>;
  const all = [...allSteps(steps)];
  const at = Math.max(0, all.findIndex(({ path }) => path === asked));
  const linkTo = (step: string) => workflowHref(found, { project, step });
  const select = (next?: { path: string }) =>
    next && navigate(linkTo(next.path), { replace: true });
  useShortcut("j", "Next step", () => select(all[at + 1]));
  useShortcut("k", "Previous step", () => select(all[at - 1]));
  const marks: Marks = {
    step: ({ key }) => ({ href: linkTo(key), selected: key === all[at]?.path }),
  };
  return (
    <>
      <div class="panel">
        <WorkflowGraph graph={graphOf(definition)} marks={marks} />
      </div>
      <div class="with-aside">
        {all[at] && <StepPanel step={all[at].step} project={project} />}
        <div class="stack">
          <Panel title="About">
            {description && <p class="prose">{description.trim()}</p>}
            <Facts
              rows={[
                ["steps", steps.length],
                ["platforms", found.platforms?.join(", ")],
                ...settingRows(defaults),
              ]}
            />
          </Panel>
          {fields.length > 0 && <Fields fields={fields} />}
        </div>
      </div>
    </>
  );
}

function Fields({ fields }: { fields: Field[] }) {
  const about = ({ values, type, required, default: preset }: Field) =>
    joined(
      " · ",
      values?.join(" | ") ?? type,
      required && "required",
      preset && `${preset} by default`,
    );
  return (
    <Panel title="Fields">
      {fields.map((field) => (
        <p key={field.name} class="prose small">
          <code>{field.name}</code> <span class="muted">{about(field)}</span>
          <span class="hint">{field.description}</span>
        </p>
      ))}
    </Panel>
  );
}
