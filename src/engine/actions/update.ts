// Changing what a task was asked.
import { invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { Caller } from "../../runs/credential.ts";
import { lowestCap } from "../../runs/spend/caps.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { actionsOf, holderOf } from "../../task/holds.ts";
import { hasNothingToLand } from "../../task/standing.ts";
import { hasStarted, isAtRest } from "../../task/states.ts";
import { applyFields } from "../../workflow/fields.ts";
import type { Workflow } from "../../workflow/model.ts";
import { DEFAULT_AGENT } from "../../workflow/selection.ts";
import { readSnapshot } from "../../workflow/snapshot.ts";
import { readLinks } from "../dependencies/links.ts";
import { predecessorsOf, updateWaits } from "../dependencies/waits.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireProject, requireTask } from "../lookup.ts";
import { assertCanLandItself, whyNeverLands } from "../tasks/auto-land.ts";
import { assertUnclaimedName, nameBranch } from "../tasks/branch.ts";
import { assertContainedLike, vetContainer } from "../tasks/container.ts";
import { ownCheck, type Started, titleOf, vetBranches } from "../tasks/create.ts";
import { outlineOf } from "../tasks/insert.ts";
import { overlay, overridesOf, selectionIn } from "../tasks/overrides.ts";
import { planWorkflow, vetAgents } from "../tasks/plan.ts";
import { assertSandboxedLike } from "../tasks/sandbox.ts";
import { amend, subjectOf, type TaskChange } from "../transition.ts";
import { refusalOf, taskFor, withTreeLock } from "./allowed.ts";
import { setPriority } from "./flow.ts";

type Request = Body<"task_patch">;

/** What can change after a task has started too. */
const LATE_KEYS = ["priority", "land", "after"];

export function updateTask(
  engine: Engine,
  id: number,
  request: Request,
  caller?: Caller,
): Promise<Started> {
  const { store } = engine;
  const keys = Object.keys(request);
  if (keys.length === 0) throw invalid("give something to change, such as priority or title");
  const work = async () => {
    const asked = requireTask(store, id);
    const isLate = keys.every((key) => LATE_KEYS.includes(key)) &&
      !(request.after && actionsOf(asked).includes("edit"));
    const plan = isLate
      ? undefined
      : await planJob(engine, taskFor(store, id, "edit"), request, caller);
    const task = store.transaction(() => {
      const change = plan ? plan.apply() : lateChange(store, requireTask(store, id), request);
      const { priority, land } = request;
      if (priority !== undefined && !plan) setPriority(engine, id, priority);
      if (keys.every((key) => key === "priority")) return requireTask(store, id);
      const edited = storeEdit(store, requireTask(store, id), { ...change, auto_land: land }, keys);
      assertCanLandItself(edited, workflowOf(store, edited));
      return edited;
    });
    const never = request.land ? await whyNeverLands(engine, task, workflowOf(store, task)) : [];
    return { task, warnings: [...plan?.warnings ?? [], ...never] };
  };
  return withTreeLock(engine, id, work);
}

export function storeEdit(store: Store, task: TaskRecord, change: TaskChange, keys: string[]) {
  return store.transaction(() => {
    store.events.append("task.edited", { keys }, subjectOf(task));
    updateWaits(store, [amend(store, task, change)]);
    return requireTask(store, task.id);
  });
}

function workflowOf(store: Store, { id }: TaskRecord) {
  const { workflow } = readSnapshot(store.tasks.snapshot(id));
  if (workflow) return workflow;
  throw invalid(`the workflow of task ${id} cannot be read`, { hint: "Give it another." });
}

/** A task that has started lands after its new predecessors, and a sync brings their work in. */
function lateChange(store: Store, task: TaskRecord, { after }: Request): TaskChange {
  if (task.state === "archived") throw refusalOf(task, "edit");
  if (!after) return {};
  const { id, project_id, state, parent_task_id, pull_head, workspace: { base_branch } } = task;
  if (!isAtRest(state) || holderOf(task) || parent_task_id !== null || pull_head) {
    throw refusalOf(task, "edit");
  }
  const { predecessors } = readLinks(store, { id, project_id, after, base_branch });
  const unlanded = predecessorsOf(store, { ...task, predecessors })
    .filter((each) => each.id in task.builds_on || !hasNothingToLand(each))
    .map(({ id, landed }) => [id, task.builds_on[id] ?? landed?.moves.length ?? 0]);
  return { predecessors, builds_on: Object.fromEntries(unlanded) };
}

/** Vets the task as if it were being created. `apply` stores what is not the task's own row. */
async function planJob(engine: Engine, task: TaskRecord, request: Request, caller?: Caller) {
  const { store } = engine;
  const project = requireProject(store, task.project_id);
  const name = request.workflow?.trim();
  const plan = name
    ? planWorkflow(engine, name, project, { override: task.container_override })
    : undefined;
  const workflow = plan?.workflow ?? workflowOf(store, task);
  const agent = workflow.defaults.agent ?? DEFAULT_AGENT;
  const selection = selectionIn(overlay(overridesOf(task), givenSelection(request), agent));
  const cap = request.max_task_cost_usd;
  const { check = task.own_check ?? "" } = request;
  const change = {
    title: titleOf(request.title ?? task.title),
    description: request.description,
    priority: request.priority,
    fields: applyFields(workflow.fields, {
      ...fieldsUnder(store, task, workflow),
      ...request.fields,
    }),
    ...plan && { workflow: name, workflow_origin: plan.origin, outline: outlineOf(workflow) },
    agent_override: selection.agent ?? null,
    model_override: selection.model ?? null,
    effort_override: selection.effort ?? null,
    restricted: (request.restricted ?? task.restricted) || (!!caller && task.restricted),
    max_task_cost_usd: cap === undefined
      ? undefined
      : lowestCap(cap, caller && task.max_task_cost_usd),
    own_check: check === "" ? null : ownCheck(check, workflow),
  };
  const links = () => linksAfter(store, task, request);
  const facts = { ...task, ...change, base_branch: links().base_branch };
  const branch = branchAfter(engine, task, { ...facts, branch_name: request.branch_name?.trim() });

  assertContainedLike(caller, workflow, await vetContainer(engine, workflow));
  assertSandboxedLike(engine, caller, [workflow]);
  const warnings = await vetAgents(engine, workflow, { ...selection, ...change });
  const isRenamed = branch !== task.workspace.branch;
  if (isRenamed || facts.base_branch !== task.workspace.base_branch) {
    const values = { ...facts, branch_name: isRenamed ? branch : undefined };
    await askingGit(invalid, () => vetBranches(engine, project, values));
  }
  return {
    warnings: [...plan?.warnings ?? [], ...warnings],
    apply(): TaskChange {
      taskFor(store, task.id, "edit");
      const { predecessors, base_branch } = links();
      if (isRenamed) assertUnclaimedName(store, project.id, branch);
      if (plan) store.tasks.saveSnapshot(task.id, plan.snapshot);
      store.workspaces.update(task.workspace.id, { branch, base_branch });
      return { ...change, predecessors };
    },
  };
}

/** The fields that only its former workflow declared go with that, as no form would show them. */
function fieldsUnder(store: Store, task: TaskRecord, { fields }: Workflow): TaskRecord["fields"] {
  const former = readSnapshot(store.tasks.snapshot(task.id)).workflow?.fields ?? [];
  const isIn = (declared: Workflow["fields"], name: string) =>
    declared.some((each) => each.name === name);
  return Object.fromEntries(
    Object.entries(task.fields).filter(([name]) => isIn(fields, name) || !isIn(former, name)),
  );
}

function givenSelection({ agent, model, effort }: Request) {
  const given = Object.entries({ agent, model, effort }).filter(([, text]) => text !== undefined);
  return Object.fromEntries(given);
}

/** The base follows new predecessors, and otherwise stays. */
function linksAfter(store: Store, task: TaskRecord, request: Request) {
  const { id, project_id, predecessors, pull_head, workspace } = task;
  const named = request.base_branch?.trim();
  if (!request.after && !named) return { predecessors, base_branch: workspace.base_branch };
  if (pull_head || hasStarted(task)) {
    const source = pull_head ? "a pull request" : "your checkout";
    throw invalid(`task ${id} starts from ${source}, so its base and predecessors cannot change`);
  }
  const after = request.after ?? predecessors;
  const links = readLinks(store, { id, project_id, after, base_branch: named });
  const base_branch = links.base_branch ?? workspace.base_branch;
  const follower = store.tasks.dependents().find((each) => each.predecessors.includes(id));
  if (follower && base_branch !== workspace.base_branch) {
    throw invalid(`task ${follower.id} comes after task ${id}, and must have the same base`, {
      field: "base_branch",
      hint: `Land them elsewhere when they are done: vincent task land ${id} --onto ${base_branch}`,
    });
  }
  return { predecessors: links.predecessors, base_branch };
}

/** A name that was made from the title follows it. */
function branchAfter(
  engine: Engine,
  task: TaskRecord,
  facts: Parameters<typeof nameBranch>[2],
): string {
  const project = requireProject(engine.store, task.project_id);
  const { branch, base_branch } = task.workspace;
  if (task.pull_head && facts.branch_name) {
    throw invalid(`task ${task.id} works on the branch of pull request #${task.pull_head.number}`, {
      field: "branch_name",
    });
  }
  const wasMade = branch === nameBranch(engine, project, { ...task, base_branch }, task.id).value;
  return wasMade || facts.branch_name ? nameBranch(engine, project, facts, task.id).value : branch;
}
