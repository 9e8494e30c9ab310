import { deleteTask } from "../../../engine/actions/delete.ts";
import { compareTries } from "../../../engine/actions/pick.ts";
import { updateTask } from "../../../engine/actions/update.ts";
import { refreshChecked } from "../../../engine/checks/result.ts";
import type { Engine } from "../../../engine/engine.ts";
import { requireTask } from "../../../engine/lookup.ts";
import { compileStats } from "../../../engine/stats/stats.ts";
import { createTask } from "../../../engine/tasks/create.ts";
import { stepRuns, taskDetail, taskJson, taskRow } from "../../../engine/tasks/views.ts";
import { stepRunOf, transcriptOf } from "../../../engine/tasks/work-product.ts";
import { landedTasks } from "../../../maintenance/landed.ts";
import type { TaskFilter } from "../../../store/task-listing.ts";
import type { TaskRecord } from "../../../store/task-record.ts";
import { holdsSlot } from "../../../task/states.ts";
import { toDefinition } from "../../../workflow/definition.ts";
import { formatFindings } from "../../../workflow/finding.ts";
import { readSnapshot } from "../../../workflow/snapshot.ts";
import { callerOf } from "../../authority/principal.ts";
import type { Daemon } from "../../daemon.ts";
import type { Handlers } from "../../http/handlers.ts";
import { Pages } from "../../http/pages.ts";
import { eventStream } from "../../http/sse.ts";
import { archivedWindow, keyOf, transcriptResponse } from "../shared.ts";
import { diffResponse } from "./diff.ts";
import { listingRefresher } from "../../../engine/tasks/listed.ts";
import { lookAtAll } from "../../../engine/tasks/looking.ts";
import { updateWaits } from "../../../engine/dependencies/waits.ts";
import { openWork } from "../../../task/extra-work.ts";
import { isToReview } from "../../../task/standing.ts";

/** A listing of up to this many tasks is of one moment. A longer one is read by the page. */
const [AT_ONCE, PAGE] = [500, 100];

export function taskHandlers(daemon: Daemon) {
  const { engine } = daemon;
  const { store } = engine;
  const taskAt = ({ id }: { id: number }) => requireTask(store, id);
  const refreshListed = listingRefresher(engine);
  return {
    stats: ({ query }) => compileStats(store, query),
    async task_list({ query }) {
      const filter: TaskFilter = { ...query, ...archivedWindow(query) };
      if (query.to_review) return await listToReview(engine, filter);
      if (query.landed) {
        filter.among = (await landedTasks(engine, query.project_id)).map(({ id }) => id);
        return listTasks(engine, filter);
      }
      const first = store.tasks.list({ ...filter, limit: Math.min(filter.limit || PAGE, PAGE) });
      const mayHaveChanged = await refreshListed(first);
      if (mayHaveChanged || first.length === PAGE) return listTasks(engine, filter);
      return first.map((task) => taskRow(engine, task));
    },
    async task_create({ body, request, principal, origin }) {
      const key = keyOf(request);
      const { task, warnings } = await createTask(engine, body, {
        key,
        origin,
        caller: callerOf(principal),
      });
      return taskJson(task, warnings);
    },
    async task_get({ params, query }) {
      const task = taskAt(params);
      if (query.measure || isLandingInDoubt(task)) await lookAtWithWaits(engine, task);
      else if (!isAtWork(task)) await refreshChecked(engine, task.id);
      return taskDetail(engine, taskAt(params));
    },
    task_compare: ({ params }) => compareTries(engine, taskAt(params)),
    async task_patch({ params, body, principal }) {
      const { task, warnings } = await updateTask(engine, params.id, body, callerOf(principal));
      return taskJson(task, warnings);
    },
    async task_delete({ params, query, body }) {
      const withBranch = query.delete_branch || body.delete_branch || false;
      return { deleted: true, branch: await deleteTask(engine, params.id, withBranch) };
    },
    task_workflow({ params }) {
      const task = taskAt(params);
      const { workflow, errors } = readSnapshot(store.tasks.snapshot(task.id));
      const head = { task_id: task.id, name: task.workflow };
      return workflow
        ? { ...head, error: null, definition: toDefinition(workflow) }
        : { ...head, errors, error: formatFindings(errors), definition: null };
    },
    task_diff: ({ params, query }) => diffResponse(engine, taskAt(params), query),
    task_events({ params, request }) {
      const taskId = taskAt(params).id;
      return eventStream(daemon, request, { taskId, matches: (event) => event.task_id === taskId });
    },
    task_steps: ({ params }) => stepRuns(store, taskAt(params).id),
    task_transcript: ({ params, ...call }) =>
      transcriptResponse(daemon, call, {
        run: () => stepRunOf(store, taskAt(params), params.run_id),
        read: (query) => transcriptOf(engine, taskAt(params), params.run_id, query),
      }),
    step_status: ({ params, body }) => ({
      message: engine.statuses.set(taskAt(params), params.step_id, body.message),
    }),
  } satisfies Partial<Handlers>;
}

function listTasks(engine: Engine, filter: TaskFilter) {
  const { tasks } = engine.store;
  const { limit, offset = 0 } = filter;
  const rows = (page: TaskRecord[]) => page.map((task) => taskRow(engine, task));
  const isLong = (!limit || limit > AT_ONCE) &&
    tasks.list({ ...filter, limit: 1, offset: offset + AT_ONCE }).length > 0;
  return isLong ? new Pages(tasks.pages(filter, PAGE).map(rows)) : rows(tasks.list(filter));
}

/** Unlike other listings, it waits until every one has been looked at. */
async function listToReview(engine: Engine, { limit, offset = 0, ...filter }: TaskFilter) {
  const done = () => engine.store.tasks.list({ state: "done", ...filter });
  await lookAtAll(engine, done().map(({ id }) => id));
  return done().filter(isToReview).slice(offset, limit ? offset + limit : undefined)
    .map((task) => taskRow(engine, task));
}

/** Its files are then looked at by what works on them, however often it is read. */
function isAtWork(task: TaskRecord): boolean {
  return holdsSlot(task.state) || openWork(task, "landing") !== undefined;
}

/** It may have changed nothing, and what it waits for may have been merged by hand. */
function isLandingInDoubt({ state, auto_land, changes, waits_for }: TaskRecord): boolean {
  return auto_land && state === "done" && (!changes || waits_for.length > 0);
}

async function lookAtWithWaits(engine: Engine, { id, waits_for }: TaskRecord): Promise<void> {
  await lookAtAll(engine, [id, ...waits_for.map(({ task_id }) => task_id)]);
  if (waits_for.length > 0) updateWaits(engine.store);
}
