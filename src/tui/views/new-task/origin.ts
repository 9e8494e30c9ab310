import { notFound } from "../../../base/errors.ts";
import type { Project } from "../../../contract/projects.ts";
import { paint } from "../../../display/text.ts";
import { askProject } from "../../actions/project.ts";
import { askWorkflow, projectWorkflows } from "../../actions/workflow.ts";
import type { Ui } from "../../core/view.ts";
import type { Draft, Source } from "./draft.ts";

// The three choices that the rest of the form follows from.

const LISTED = 100;

export async function chooseProject(ui: Ui, draft: Draft, always = true): Promise<void> {
  const id = await askProject(ui, always, draft.project?.id);
  if (id !== draft.project?.id) await adopt(ui, draft, await ui.client.call("project_get", { id }));
}

async function adopt(ui: Ui, draft: Draft, project: Project): Promise<void> {
  const [github, workflows] = await Promise.all([
    ui.client.call("project_github", { id: project.id }),
    projectWorkflows(ui, project.id),
  ]);
  const named = (name?: string | null) => workflows.find((entry) => entry.name === name);
  const former = draft.workflow?.name;
  const usual = named(project.default_workflow) ?? named("adhoc");
  // One that was chosen is never replaced, though this project may lack it.
  const workflow = former ? named(former) : usual;
  const fresh = { source: undefined, base_branch: undefined, after: [] };
  Object.assign(draft, { project, workflow, hasGitHub: github.available, ...fresh });
  if (!former || workflow) return;
  ui.say(paint.yellow(`${project.name} has no workflow "${former}". Choose another.`));
  await chooseWorkflow(ui, draft);
}

export async function chooseSource(ui: Ui, draft: Draft): Promise<void> {
  const kind = await ui.ask.pick<Source["kind"] | undefined>({
    label: "Start from",
    choices: [
      { value: undefined, label: "Nothing" },
      { value: "issue", label: "An issue" },
      { value: "pull", label: "A pull request", note: "working on its branch" },
    ],
    initial: draft.source?.kind,
  });
  if (!kind) return void (draft.source = undefined);
  const items = await listed(ui, draft, kind);
  const noun = kind === "issue" ? "issue" : "pull request";
  if (items.length === 0) throw notFound(`${draft.project!.name} has no open ${noun}`);
  const item = await ui.ask.pick({
    label: `Which ${noun}`,
    choices: items.map((value) => (
      { value, label: `#${value.number} ${value.title}`, note: value.labels?.join(", ") }
    )),
  });
  const branch = "head_branch" in item ? item.head_branch : undefined;
  draft.source = { kind, number: item.number, branch };
  if (kind === "pull") {
    const unshown = { agents: undefined, tries: undefined, branch_name: undefined };
    Object.assign(draft, { after: [], land: false, ...unshown });
  }
  const { title = draft.title, description = draft.description, fields } = item.prefill ?? {};
  Object.assign(draft, { title, description, fields: { ...draft.fields, ...fields } });
}

export async function chooseWorkflow(ui: Ui, draft: Draft): Promise<void> {
  const before = draft.workflow?.name ?? draft.project!.default_workflow ?? "adhoc";
  draft.workflow = await askWorkflow(ui, await projectWorkflows(ui, draft.project!.id), before);
  const { source } = draft;
  if (!source || draft.workflow.name === before) return;
  // What an item fills in depends on the fields that the workflow declares.
  const item = (await listed(ui, draft, source.kind)).find(({ number }) =>
    number === source.number
  );
  draft.fields = { ...item?.prefill?.fields, ...draft.fields };
}

function listed(ui: Ui, { project, workflow }: Draft, kind: Source["kind"]) {
  const query = { workflow: workflow?.name, limit: LISTED };
  return ui.client.call(`project_github_${kind}s`, { id: project!.id, query });
}
