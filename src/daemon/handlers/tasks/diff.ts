import { conflict, invalid } from "../../../base/errors.ts";
import type { Query } from "../../../contract/operations.ts";
import { TREE_HEADER } from "../../../contract/routes.ts";
import type { Engine } from "../../../engine/engine.ts";
import { askingGit } from "../../../engine/lookup.ts";
import { stepPatch } from "../../../engine/tasks/history.ts";
import { diffOf } from "../../../engine/tasks/work-product.ts";
import { laneDiffs, ownWork, patchBetween } from "../../../git/diff.ts";
import { treeSeenBefore } from "../../../git/shown-diff.ts";
import { landedDiff } from "../../../shipping/land/diff.ts";
import type { TaskRecord } from "../../../store/task-record.ts";
import { passedOverDiff } from "../../../engine/actions/pick.ts";

export async function diffResponse(engine: Engine, task: TaskRecord, query: Query<"task_diff">) {
  const { by, step, since } = query;
  if ([by, step, since].filter(Boolean).length > 1) {
    throw invalid("give only one of by, step and since");
  }
  if (step) {
    return patchResponse(await askingGit(conflict, () => stepPatch(engine, task, step)), "");
  }
  const landed = await landedDiff(engine, task) ?? await passedOverDiff(engine, task);
  if (landed) {
    if (!by) return patchResponse(landed, "");
    return Response.json({ tree: "", sections: [ownWork(new TextDecoder().decode(landed))] });
  }
  return await diffOf(engine, task, async (worktree, shown) => {
    const { from, to, tree } = shown;
    if (by) return Response.json({ tree, sections: await laneDiffs(worktree, shown) });
    const start = since ? await treeSeenBefore(worktree, shown, since) : from;
    if (start) return patchResponse(await patchBetween(worktree, start, to), tree);
    throw conflict("git no longer has the diff that was looked at", {
      details: { reason: "stale_tree" },
    });
  });
}

export function patchResponse(patch: Uint8Array, tree: string): Response {
  return new Response(patch as Uint8Array<ArrayBuffer>, {
    headers: { "content-type": "text/plain; charset=utf-8", [TREE_HEADER]: tree },
  });
}
