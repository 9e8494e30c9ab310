// Comparing a group of tries, and keeping one.
import type { Background } from "../../base/background.ts";
import { conflict, messageOf } from "../../base/errors.ts";
import type { Try } from "../../contract/tasks/tasks.ts";
import { isAbsentOrEmpty } from "../../disk/lookup.ts";
import { listPaths } from "../../git/errors.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { holderOf } from "../../task/holds.ts";
import { isSettled } from "../../task/states.ts";
import { lastCheckpoint, saveCheckpoint } from "../../workspaces/checkpoints.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { closeChat } from "../chat-transition.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireTask } from "../lookup.ts";
import { agentRunsOf, latestAgentRun } from "../sessions/sessions.ts";
import type { Started } from "../tasks/create.ts";
import { lookAtAll, lookAtFiles } from "../tasks/looking.ts";
import { taskRow } from "../tasks/views.ts";
import { amend, subjectOf } from "../transition.ts";
import { held, taskFor } from "./allowed.ts";
import { archive } from "./archive.ts";
import { abortTree } from "./flow.ts";

const RANK = { passed: 0, stale: 1, none: 2, failed: 3 };

export async function compareTries(engine: Engine, { id, tries, state }: TaskRecord) {
  if (!tries) {
    throw conflict(`task ${id} is not one of several tries`, {
      details: { state },
      hint: 'Start several tries with: vincent do --tries 3 "what you want done"',
    });
  }
  await lookAtAll(engine, tries.ids);
  const rank = ({ checked, state, changes }: Try) =>
    RANK[checked] * 4 + (changes?.files === 0 ? 2 : 0) + (state === "done" ? 0 : 1);
  return triesOf(engine.store, tries.ids).map((task) => tryJson(engine, task))
    .sort((a, b) => rank(a) - rank(b));
}

function triesOf(store: Store, ids: number[]): TaskRecord[] {
  return ids.flatMap((id) => store.tasks.get(id) ?? []);
}

function tryJson(engine: Engine, task: TaskRecord): Try {
  const { store } = engine;
  const row = taskRow(engine, task);
  const agentRuns = agentRunsOf(store, task).filter(({ rewound }) => !rewound);
  const work_ms = store.runs.ofTask(task.id).filter((run) => run.step_type !== "manual")
    .map((run) => (run.finished_at ?? Date.now()) - run.started_at - run.input_wait_ms)
    .reduce((sum, ms) => sum + ms, 0);
  return {
    ...row,
    agent: row.agent ?? task.agent_override,
    ...row.tree_cost,
    model: agentRuns.at(-1)?.model ?? null,
    work_ms,
    final_message: agentRuns.findLast(({ result }) => result)?.result ?? null,
  };
}

/** The decision is one commit. What it leaves to archive is found again after a crash. */
export async function pick(engine: Engine, id: number): Promise<Started> {
  const { store } = engine;
  const { ids } = taskFor(store, id, "pick").tries!;
  const others = ids.filter((each) => each !== id);
  store.transaction(() => {
    for (const task of triesOf(store, ids)) {
      if (task.id !== id) giveUp(store, task);
      amend(store, task, { tries: { ids, picked: id } });
      store.events.append("task.picked", { picked: id }, subjectOf(task));
      const { agent, model = null } = latestAgentRun(store, task) ?? {};
      if (agent) {
        store.picks.enter({ ...task, task_id: task.id, agent, model, won: task.id === id });
      }
    }
    for (const task of store.tasks.dependents()) {
      const named = task.predecessors.map((each) => others.includes(each) ? id : each);
      if (String(named) !== String(task.predecessors)) {
        amend(store, task, { predecessors: [...new Set(named)] });
      }
    }
  });
  const warnings: string[] = [];
  for (const task of triesOf(store, others)) warnings.push(...await putAway(engine, task));
  return { task: requireTask(store, id), warnings };
}

function giveUp(store: Store, task: TaskRecord): void {
  const holder = holderOf(task);
  if (holder?.by === "attachment") throw held(`cannot cancel task ${task.id}`, task, holder);
  if (!isSettled(task.state)) abortTree(store, task);
  else if (holder?.by === "chat") closeChat(store, holder.id);
}

/** Archives a try that was not picked, once a checkpoint has its files. Gives what to warn of. */
async function putAway(engine: Engine, { id, state }: TaskRecord): Promise<string[]> {
  if (state === "archived") return [];
  try {
    await engine.scheduler.quiet(id);
    await lookAtFiles(engine, id);
    const { workspace } = requireTask(engine.store, id);
    const hasFiles = madePath(workspace) && !await isAbsentOrEmpty(workspace.path);
    const left = hasFiles ? (await saveCheckpoint(engine, workspace)).left : [];
    const { warnings } = await archive(engine, id, { force: true });
    if (left.length === 0) return warnings;
    return [
      ...warnings,
      `task ${id} is kept without what looks like secrets, dependencies or large files: ${
        listPaths(left)
      }`,
    ];
  } catch (error) {
    return [`task ${id} is not archived: ${messageOf(error)}`];
  }
}

/** Archives the tries that a crash has left behind after a pick. */
export function finishingPicks(engine: Engine): Background {
  let finished: Promise<unknown> | undefined;
  return {
    start() {
      finished = Promise.all(
        engine.store.tasks.passedOver().filter(({ state }) => isSettled(state)).map(
          async (task) => {
            for (const warning of await putAway(engine, task)) engine.log.warn(warning);
          },
        ),
      );
    },
    stop: async () => void await finished,
  };
}

/** The work of an archived try that was not picked, from its checkpoint. Undefined for any other. */
export function passedOverDiff(engine: Engine, task: TaskRecord) {
  const { id, tries, changes, workspace } = task;
  if (madePath(workspace) || !changes || (tries?.picked ?? id) === id) return undefined;
  const repo = repoOf(engine, workspace);
  return askingGit(conflict, async () => {
    const kept = await lastCheckpoint(repo, workspace);
    return kept && [{ repo, from: changes.from, to: kept.tree }];
  });
}
