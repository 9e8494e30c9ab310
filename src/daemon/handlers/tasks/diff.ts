import type { Query } from "../../../contract/operations.ts";
import { TREE_HEADER } from "../../../contract/routes.ts";
import type { Engine } from "../../../engine/engine.ts";
import { diffOf } from "../../../engine/tasks/work-product.ts";
import { laneDiffs, ownWork, patchBetween } from "../../../git/diff.ts";
import { landedDiff } from "../../../shipping/land/diff.ts";
import type { TaskRecord } from "../../../store/task-record.ts";

export async function diffResponse(engine: Engine, task: TaskRecord, { by }: Query<"task_diff">) {
  const landed = await landedDiff(engine, task);
  if (landed) {
    if (!by) return patchResponse(landed, "");
    return Response.json({ tree: "", sections: [ownWork(new TextDecoder().decode(landed))] });
  }
  return await diffOf(engine, task, async (worktree, shown) => {
    const { from, to, tree } = shown;
    if (by) return Response.json({ tree, sections: await laneDiffs(worktree, shown) });
    return patchResponse(await patchBetween(worktree, from, to), tree);
  });
}

function patchResponse(patch: Uint8Array, tree: string): Response {
  return new Response(patch as Uint8Array<ArrayBuffer>, {
    headers: { "content-type": "text/plain; charset=utf-8", [TREE_HEADER]: tree },
  });
}
