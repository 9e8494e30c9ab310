import { posix } from "node:path";
import { streamOf } from "../../../base/bytes.ts";
import { conflict, invalid } from "../../../base/errors.ts";
import type { Query } from "../../../contract/operations.ts";
import { TREE_HEADER } from "../../../contract/routes.ts";
import { Spool } from "../../../disk/spool.ts";
import type { Engine } from "../../../engine/engine.ts";
import { askingGit } from "../../../engine/lookup.ts";
import { stepStretches } from "../../../engine/tasks/history.ts";
import { diffOf } from "../../../engine/tasks/work-product.ts";
import { type LaneDiff, laneDiffs, ownWork } from "../../../git/lane-diffs.ts";
import { abridgedPatch, type Stretch, wholePatch } from "../../../git/patch.ts";
import { treeSeenBefore } from "../../../git/shown-diff.ts";
import { landedDiff } from "../../../shipping/land/diff.ts";
import type { TaskRecord } from "../../../store/task-record.ts";
import { passedOverDiff } from "../../../engine/actions/pick.ts";

export async function diffResponse(engine: Engine, task: TaskRecord, query: Query<"task_diff">) {
  const { by, step, since } = query;
  if ([by, step, since].filter(Boolean).length > 1) {
    throw invalid("give only one of by, step and since");
  }
  if (by && query.path) throw invalid("give only one of by and path");
  if (step) {
    const stretches = await askingGit(conflict, () => stepStretches(engine, task, step));
    return await patchResponse(stretches, "", query);
  }
  const landed = await landedDiff(engine, task) ?? await passedOverDiff(engine, task);
  if (landed) {
    if (!by) return await patchResponse(landed, "", query);
    return await lanesResponse("", async (spool) => [
      ownWork([await askingGit(conflict, () => abridgedPatch(spool, landed))]),
    ]);
  }
  return await diffOf(engine, task, async (worktree, shown) => {
    const { from, to, tree } = shown;
    if (by) return await lanesResponse(tree, (spool) => laneDiffs(spool, worktree, shown));
    const start = since ? await treeSeenBefore(worktree, shown, since) : from;
    if (start) return await patchResponse([{ repo: worktree, from: start, to }], tree, query);
    throw conflict("git no longer has the diff that was looked at", {
      details: { reason: "stale_tree" },
    });
  });
}

export async function patchResponse(
  stretches: readonly Stretch[],
  tree: string,
  { abridged, path: given }: Query<"chat_diff">,
): Promise<Response> {
  const path = given === undefined ? undefined : pathWithin(given);
  const patch = await askingGit(
    conflict,
    () => abridged ? abridgedStream(stretches, path) : wholePatch(stretches, path),
  );
  return new Response(patch, {
    headers: { "content-type": "text/plain; charset=utf-8", [TREE_HEADER]: tree },
  });
}

async function abridgedStream(stretches: readonly Stretch[], path?: string) {
  using opened = new DisposableStack();
  const patch = await abridgedPatch(opened.use(new Spool()), stretches, { path });
  return streamOf(patch[Symbol.iterator](), opened.move());
}

async function lanesResponse(tree: string, read: (spool: Spool) => Promise<LaneDiff[]>) {
  using opened = new DisposableStack();
  const sections = await read(opened.use(new Spool()));
  const body = streamOf(lanesJson(tree, sections), opened.move());
  return new Response(body, { headers: { "content-type": "application/json" } });
}

/** `{ tree, sections }`, without holding a section's `diff`, which has a heading for every file. */
function* lanesJson(tree: string, sections: LaneDiff[]): Generator<Uint8Array, void> {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];
  yield encoder.encode(`{"tree":${JSON.stringify(tree)},"sections":[`);
  for (const [index, { diff, ...lane }] of sections.entries()) {
    yield encoder.encode(`${index > 0 ? "," : ""}${JSON.stringify(lane).slice(0, -1)},"diff":"`);
    for (const chunk of diff.values().flatMap((part) => part)) {
      yield encoder.encode(JSON.stringify(decoder.decode(chunk, { stream: true })).slice(1, -1));
    }
    yield encoder.encode('"}');
  }
  yield encoder.encode("]}");
}

/** As git names it, since a rename is found by its name. */
function pathWithin(given: string): string {
  const path = posix.normalize(given);
  if (!posix.isAbsolute(path) && path.split("/")[0] !== "..") return path;
  throw invalid(`path: "${given}" is not within the repository`, {
    hint: "Give it from the top of the repository, such as src/cart.ts",
  });
}
