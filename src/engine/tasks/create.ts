import { addFiles } from "../../runs/messages/record.ts";
import { type Origin, variablesFor } from "../../workspaces/environment/origin.ts";
import { assertSandboxedLike } from "./sandbox.ts";
import { atField, conflict, invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { sha256 } from "../../disk/sha256.ts";
import { hasBranch } from "../../git/branches.ts";
import type { Caller } from "../../runs/credential.ts";
import type { Idempotency } from "../../store/idempotency.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { applyFields } from "../../workflow/fields.ts";
import type { Selection, Workflow } from "../../workflow/model.ts";
import { asksForProjectCheck } from "../../workflow/selection.ts";
import type { Engine } from "../engine.ts";
import { fillFromGitHub } from "../github/source.ts";
import { askingGit } from "../lookup.ts";
import { assertLegalName, assertUnusedName, type BranchFacts, nameBranch } from "./branch.ts";
import { assertChainHasRoom } from "./chain.ts";
import { assertContainedLike, containerOverride, vetContainer } from "./container.ts";
import { branchAt, startFrom } from "./from-checkout.ts";
import { insertTask } from "./insert.ts";
import { capsOfNew, taskOf } from "./limits.ts";
import { planWorkflow, vetAgents, workflowNameFor } from "./plan.ts";
import { readLinks } from "../dependencies/links.ts";
import { updateWaits } from "../dependencies/waits.ts";
import { assertCanLandItself, whyNeverLands } from "./auto-land.ts";
import { selectionsOfTries } from "./tries.ts";

type Request = Body<"task_create">;

export interface Started {
  task: TaskRecord;
  warnings: string[];
}

/** Called inside the transaction that makes a change, so that its own writes commit with it. */
export type Alongside = (taskId: number) => void;

interface Circumstances {
  /** Repeating the request with this key gives the task that it made the first time. */
  key?: string;
  alongside?: Alongside;
  /** The agent that asks. */
  caller?: Caller;
  origin?: Origin;
  /** That of a chat, which is on the branch that the request names. */
  adopted?: Workspace;
}

export function createTask(
  engine: Engine,
  asked: Request,
  circumstances: Circumstances = {},
): Promise<Started> {
  const { key, alongside, caller } = circumstances;
  const request = caller?.restricted ? { ...asked, restricted: true } : asked;
  if (key === undefined) return create(engine, request, circumstances);
  if (!/^[\x20-\x7e]{1,255}$/.test(key)) {
    throw invalid("Idempotency-Key must be 1 to 255 bytes of printable ASCII");
  }
  const digest = digestOf(request);
  return engine.keyLock.run(key, () => {
    const earlier = engine.store.keys.find(key);
    if (!earlier) return create(engine, request, circumstances, { key, digest });
    if (earlier.digest === digest) {
      alongside?.(earlier.task_id);
      return { task: engine.store.tasks.get(earlier.task_id)!, warnings: [] };
    }
    throw conflict(`this Idempotency-Key created task ${earlier.task_id} from another request`, {
      details: { reason: "idempotency_key_reused" },
      hint: "Use a new key for a new task.",
    });
  });
}

async function create(
  engine: Engine,
  asked: Request,
  { alongside, caller, origin: asker, adopted }: Circumstances,
  idempotency?: Idempotency,
) {
  const { store } = engine;
  const project = projectOf(engine, asked);
  const name = workflowNameFor(project, asked.workflow);
  const override = containerOverride(asked, caller);
  const { workflow, snapshot, origin, warnings } = planWorkflow(engine, name, project, {
    override,
  });
  const { request, source } = await fillFromGitHub(engine, project, asked, workflow.fields);
  const selections = selectionsOfTries(request);
  const { checkout, links } = await placeOf(engine, project, request, adopted);
  const creator = taskOf(store, caller);
  const values = {
    ...source,
    ...links(),
    source_chat_id: adopted?.chat_id,
    state: request.paused ? "paused" as const : "queued" as const,
    title: titleOf(request.title),
    description: request.description ?? "",
    fields: applyFields(workflow.fields, request.fields ?? {}),
    workflow: name,
    workflow_origin: origin,
    branch_name: request.branch_name?.trim(),
    created_by_task_id: creator?.id,
    priority: request.priority ?? 0,
    restricted: request.restricted ?? false,
    own_check: ownCheck(request.check, workflow),
    container_override: override,
    auto_land: request.land ?? false,
    ...capsOfNew(request, creator),
  };
  const { restricted } = values;
  assertCanLandItself(values, workflow);
  assertContainedLike(caller, workflow, await vetContainer(engine, workflow));
  assertSandboxedLike(engine, caller, [workflow]);
  const tries: { selection: Selection; start?: Partial<Workspace> }[] = [];
  if (!adopted) await askingGit(invalid, () => vetBranches(engine, project, values));
  for (const selection of selections) {
    warnings.push(...await vetAgents(engine, workflow, { ...selection, restricted }));
  }
  for (const selection of selections) {
    const start = checkout && await askingGit(invalid, () => startFrom(engine, project, checkout));
    if (start) warnings.push(...start.warnings);
    tries.push({ selection, start: start ? start.workspace : undefined });
  }

  const task = store.transaction(() => {
    const ids = tries.map((each, at) => {
      if (creator) assertChainHasRoom(engine, creator.id);
      // The project and the predecessors are read again, as git has taken its time.
      const draft = { workflow, snapshot, adopted, ...each, values: { ...values, ...links() } };
      const { id } = insertTask(engine, projectOf(engine, request), { ...draft, ordinal: at + 1 });
      engine.environments.keep({ task_id: id }, variablesFor(project.id, asker));
      return id;
    });
    if (ids.length > 1) {
      for (const id of ids) store.tasks.update(id, { tries: { ids, picked: null } });
    }
    updateWaits(store, ids.map((id) => store.tasks.get(id)!));
    const [first] = ids as [number];
    if (idempotency) store.keys.save(idempotency, first);
    alongside?.(first);
    addFiles(engine, ids.map((task_id) => ({ task_id })), request.files);
    return store.tasks.get(first)!;
  });
  warnings.push(...await whyNeverLands(engine, task, workflow));
  return { task, warnings: [...new Set(warnings)] };
}

export function titleOf(given: string | undefined): string {
  const title = given?.trim();
  if (title) return title;
  throw invalid(title === undefined ? "title is required" : "title must not be blank", {
    field: "title",
  });
}

/** What a task starts from. `links` reads its base and predecessors from the store as it then is. */
async function placeOf(
  engine: Engine,
  project: ProjectRecord,
  request: Request,
  adopted?: Workspace,
) {
  const { store } = engine;
  const { from_checkout: path, github_pull, after = [] } = request;
  if (path && (request.base_branch || github_pull || adopted || after.length > 0)) {
    throw invalid("from_checkout names the branch to start from, so nothing else may");
  }
  if (github_pull && after.length > 0) {
    throw invalid("a task on a pull request starts from its branch, so it comes after no task", {
      field: "after",
    });
  }
  const here = path && await askingGit(invalid, () => branchAt(engine, project, path));
  const named = here || request.base_branch?.trim();
  const links = () => {
    const { predecessors, base_branch } = adopted || github_pull
      ? { predecessors: [], base_branch: named }
      : readLinks(store, { project_id: project.id, after, base_branch: named });
    return { predecessors, base_branch: base_branch || project.default_branch };
  };
  // A checkout of a task's branch is that task's worktree, whose edits come with its result.
  return { links, checkout: links().predecessors.length === 0 && path };
}

export function ownCheck(check: Request["check"], workflow: Workflow) {
  if (typeof check !== "string") return check;
  const command = check.replaceAll("\r\n", "\n").trim();
  if (!command) {
    throw invalid('the check is empty; give a command, such as "make test"', { field: "check" });
  }
  if (asksForProjectCheck(workflow)) return command;
  throw invalid(`no step of the workflow "${workflow.name}" would run this check`, {
    field: "check",
    hint: "Give one of its agent steps `project_check: true`, or leave the check out.",
  });
}

function projectOf({ store }: Engine, { project_id }: Request): ProjectRecord {
  const project = store.projects.get(project_id);
  if (project) return project;
  throw invalid(`project ${project_id} not found`, {
    hint: "Register it: vincent project add PATH",
  });
}

export async function vetBranches(
  engine: Engine,
  project: ProjectRecord,
  task: BranchFacts & Partial<TaskRecord>,
) {
  const repo = engine.git.at(project.path);
  if (!await hasBranch(repo, task.base_branch)) {
    throw invalid(`base branch "${task.base_branch}" is not a local branch of ${project.path}`, {
      field: "base_branch",
      hint: "Create it there, or choose another with --base-branch.",
    });
  }
  // The id is not final until the insert, but any id gives an equally legal name.
  const id = engine.store.tasks.lastId() + 1;
  const { value, source } = nameBranch(engine, project, task, id);
  if (source === "default") return;
  await atField("branch_name", () => assertLegalName(repo, value));
  const usesId = value !== nameBranch(engine, project, task, id + 1).value;
  if (!usesId && !task.pull_head) await atField("branch_name", () => assertUnusedName(repo, value));
}

/** Of the decoded request, so that white space and the order of keys do not matter. */
function digestOf(request: Request): string {
  const sorted = (object: object) => Object.entries(object).sort(([a], [b]) => a < b ? -1 : 1);
  const canonical = JSON.stringify(sorted({ ...request, fields: sorted(request.fields ?? {}) }));
  return sha256(canonical);
}
