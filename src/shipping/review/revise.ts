import { invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { act, taskFor, withTreeLock } from "../../engine/actions/allowed.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireProject } from "../../engine/lookup.ts";
import { withLandingFailure } from "../../engine/run/briefing.ts";
import { freshIf } from "../../engine/sessions/sessions.ts";
import { vetContainer } from "../../engine/tasks/container.ts";
import type { Alongside, Started } from "../../engine/tasks/create.ts";
import { selectionIn } from "../../engine/tasks/overrides.ts";
import { vetAgents } from "../../engine/tasks/plan.ts";
import { planRevision } from "../../engine/tasks/revision-plan.ts";
import { beginRevision } from "../../engine/tasks/rounds.ts";
import { diffOf } from "../../engine/tasks/work-product.ts";
import type { Comparison } from "../../git/apply-change.ts";
import type { Repo } from "../../git/git.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { visitLines } from "./lines.ts";
import { type Remark, revisionPrompt } from "./prompt.ts";

/** Queues a revision: a follow-up round that may also start from a gate, which stays open. */
export function revise(
  engine: Engine,
  id: number,
  request: Body<"task_revise">,
  alongside?: Alongside,
): Promise<Started> {
  const { store } = engine;
  return withTreeLock(engine, id, async () => {
    const { prompt = "" } = request;
    const remarks = await openRemarks(engine, taskFor(store, id, "revise"));
    if (remarks.length === 0 && !prompt.trim()) {
      throw invalid(`task ${id} has no open comment, and no prompt was given`, {
        hint: `Give a prompt, or first: vincent task comment ${id} PATH:LINE TEXT`,
      });
    }
    const draft = (task: TaskRecord) => {
      const project = requireProject(store, task.project_id);
      const worktree = { path: task.workspace.path };
      const text = revisionPrompt({ task, project, worktree }, remarks, prompt);
      return planRevision(store, task, withLandingFailure(text, task), selectionIn(request));
    };
    const asked = taskFor(store, id, "revise");
    const { restricted } = asked;
    const planned = draft(asked).workflow;
    await vetContainer(engine, planned, asked);
    const warnings = await vetAgents(engine, planned, { restricted });

    const task = taskFor(store, id, "revise");
    const work = beginRevision(task, draft(task), {
      returnTo: task.state === "done" || task.state === "aborted" ? task.state : "awaiting_gate",
      comments: remarks.map(({ id }) => id),
    });
    return store.transaction(() => {
      const queued = act(store, task, "queued", { ...work, ...freshIf(store, request.fresh) });
      alongside?.(id);
      return { task: queued, warnings };
    });
  });
}

async function openRemarks(engine: Engine, task: TaskRecord): Promise<Remark[]> {
  const remarks: Remark[] = engine.store.comments.open(task.id).map((comment) => ({
    ...comment,
    nowAt: [],
  }));
  const onNewSide = remarks.filter(({ side }) => side === "new");
  if (onNewSide.length === 0) return remarks;
  // Only a courtesy: the quote stands whatever has become of the file.
  const locating = async () =>
    await diffOf(engine, task, async (worktree, shown) => {
      for (const remark of onNewSide) {
        remark.nowAt = await locate(worktree, shown, remark).catch(() => []);
      }
    });
  await locating().catch(() => {});
  return remarks;
}

async function locate(worktree: Repo, shown: Comparison, remark: Remark): Promise<Remark["nowAt"]> {
  const others: number[] = [];
  let isInPlace = false;
  const exists = await visitLines(worktree, shown, remark, (text, line) => {
    if (text !== remark.quote) return;
    if (line === remark.line) isInPlace = true;
    else if (others.length < 2) others.push(line);
  });
  if (exists) return isInPlace ? [remark.line] : others;
}
