import type { Query } from "../../../contract/operations.ts";
import { TREE_HEADER } from "../../../contract/routes.ts";
import type { Engine } from "../../../engine/engine.ts";
import { diffOf } from "../../../engine/tasks/work-product.ts";
import { laneDiffs, ownWork, taskDiff } from "../../../git/diff.ts";
import { filesAsTree } from "../../../git/files-tree.ts";
import { landedDiff } from "../../../shipping/land/diff.ts";
import type { TaskRecord } from "../../../store/task-record.ts";

export async function diffResponse(engine: Engine, task: TaskRecord, query: Query<"task_diff">) {
  const landed = await landedDiff(engine, task);
  const tree = landed ? "" : await diffOf(engine, task, filesAsTree);
  if (query.by) {
    const whole = landed && [ownWork(new TextDecoder().decode(landed))];
    return Response.json({ tree, sections: whole ?? await diffOf(engine, task, laneDiffs) });
  }
  const patch = (landed ?? await diffOf(engine, task, taskDiff)) as Uint8Array<ArrayBuffer>;
  return new Response(patch, {
    headers: { "content-type": "text/plain; charset=utf-8", [TREE_HEADER]: tree },
  });
}
