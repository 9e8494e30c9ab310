import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { Workspace } from "../../store/workspaces.ts";
import type { Selection, Workflow } from "../../workflow/model.ts";
import { writeSnapshot } from "../../workflow/snapshot.ts";
import { handOver } from "../../workspaces/workspace.ts";
import type { Resources } from "../services.ts";
import { subjectOf, tellAncestors } from "../transition.ts";
import { assertUnclaimedName, type BranchFacts, nameBranch } from "./branch.ts";

interface NewTask {
  workflow: Workflow;
  /** By default, `workflow` written out. */
  snapshot?: string;
  selection: Selection;
  /** The workspace of a chat, whose worktree it takes over. */
  adopted?: Workspace;
  /** For a workspace that is to be made from a checkpoint. */
  start?: Partial<Workspace>;
  /** Its place in a group of tries, from 1. */
  ordinal?: number;
  values: BranchFacts & Partial<TaskRecord>;
}

/** Stores a task with its branch name, snapshot and event, so that none exists without the others. */
export function insertTask(resources: Resources, project: ProjectRecord, draft: NewTask) {
  const { store } = resources;
  const { workflow, selection, values: { base_branch, branch_name: _, ...values } } = draft;
  return store.transaction(() => {
    const { id, branch } = nextIdentity(resources, project, draft);
    assertUnclaimedName(store, project.id, branch);
    const now = Date.now();
    store.tasks.insert({
      ...values,
      id,
      project_id: project.id,
      outline: outlineOf(workflow),
      agent_override: selection.agent,
      model_override: selection.model,
      effort_override: selection.effort,
      created_at: now,
      updated_at: now,
    });
    const owner = { kind: "task", project_id: project.id, task_id: id } as const;
    const workspace = store.workspaces.insert({
      ...owner,
      ...draft.start,
      folder: `worktrees/${id}`,
      branch,
      base_branch,
    });
    if (draft.adopted) handOver(store, draft.adopted, workspace);
    const task = store.tasks.get(id)!;
    store.tasks.saveSnapshot(id, draft.snapshot ?? writeSnapshot(workflow));
    const { state, title, workflow: name, workflow_origin } = task;
    const payload = { state, title, workflow: name, workflow_origin };
    store.events.append("task.created", payload, subjectOf(task));
    tellAncestors(store, task);
    return task;
  });
}

/** Chats count apart and name their branches alike, so an id whose name a chat has is passed over. */
function nextIdentity(resources: Resources, project: ProjectRecord, draft: NewTask) {
  const { tasks, workspaces } = resources.store;
  const { values: facts, ordinal = 1 } = draft;
  for (let id = tasks.lastId() + 1;; id++) {
    const { value, source } = nameBranch(resources, project, facts, id);
    if (source !== "default" || !workspaces.isBranchOfChat(project.id, value)) {
      const isShared = ordinal > 1 && value === nameBranch(resources, project, facts, id + 1).value;
      return { id, branch: isShared ? `${value}-${ordinal}` : value };
    }
  }
}

export function outlineOf({ steps }: Workflow): TaskRecord["outline"] {
  return steps.map(({ id, name = id, type }) => ({ name, type }));
}
