import assert from "node:assert/strict";
import { command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

/** A task whose one step runs `script`, and passes its check unless a file `broken` is there. */
export function job(app, script, { after, ...request } = {}) {
  const step = command("work", script, { max_retries: 0, check: "test ! -e broken" });
  return app.addTask({ steps: [step], after: after?.map(({ id }) => id), ...request });
}

export async function doneJob(app, script, request) {
  const task = await job(app, script, request);
  await task.reaches("done");
  return task;
}

/** Does more work in a finished task, and waits for it. */
export async function redo(task, run) {
  await task.act("follow_up", { run });
  await task.reaches("done");
}

/** Waits until the task waits for just these: pairs of a task and a reason. */
export function waitsFor(task, ...pairs) {
  const expected = JSON.stringify(pairs.map(([{ id }, reason]) => ({ task_id: id, reason })));
  let seen;
  return until(() => `task ${task.id} to wait for ${expected}, and not ${seen}`, async () => {
    const now = await task.get();
    return (seen = JSON.stringify(now.waits_for)) === expected && now;
  });
}

export function landsItself(task) {
  return until(`task ${task.id} to land by itself`, async () => {
    const now = await task.get();
    assert.equal(now.land_failure, null);
    return now.landed_sha;
  });
}

export async function filesInDiff(task) {
  return [...(await task.diff()).matchAll(/^diff --git a\/\S+ b\/(\S+)$/gm)].map(([, path]) =>
    path
  );
}

/** The files that each of the base's own commits after `since` changed, oldest first. */
export function landedFiles(app, since, branch = "main") {
  return app.git(["rev-list", "--first-parent", "--reverse", `${since}..${branch}`]).split("\n")
    .map((commit) => app.git(["diff", "--name-only", `${commit}^`, commit]).replaceAll("\n", " "));
}

export const NUMBERS = `${Array.from({ length: 12 }, (_, at) => at + 1).join("\n")}\n`;

/** Shell text that replaces a line of `numbers`. */
export const setLine = (line, text) =>
  `awk 'NR == ${line} { $0 = "${text}" } 1' numbers > next && mv next numbers`;
