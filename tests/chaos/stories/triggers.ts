// Work that starts by itself. An event that fires again makes a task that nobody asked for, which
// checks.ts finds.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { renameSync } from "node:fs";
import { writeFile } from "../../kit/installation.ts";
import { until } from "../../kit/wait.ts";
import { taskCalled } from "../task.ts";

export const WEBHOOK_SECRET = "not-a-real-secret";

let [published, posted, scheduled] = [0, 0, 0];

function writeTrigger(stage, id, source, action, more) {
  const trigger = {
    ...{ id, enabled: true, on_fire: "create", permission: "workflow", ...more },
    source: { project: stage.project.id, ...source },
    action: { type: "create_task", title: "{{.Event.id}}", workflow: "saved", ...action },
  };
  const path = `${stage.configDir}/triggers/${id}.yaml`;
  renameSync(writeFile(`${path}.new`, JSON.stringify(trigger)), path);
  return path;
}

export async function armTriggers(stage) {
  publish(stage);
  const command = ["sh", "-c", '. "$STAND_INS"; feed'];
  writeTrigger(stage, "feed", { type: "command", poll_interval: "1s", command });
  const signature = { scheme: "github_hmac_sha256", secret_env: "WEBHOOK_SECRET" };
  writeTrigger(stage, "webhook", { type: "http", signature }, {}, { overrun: "queue_serial" });
  const ofIssue = { title: "{{.Event.Issue.Title}}", github_issue: "{{.Event.number}}" };
  writeTrigger(
    stage,
    "issues",
    { type: "github_issues" },
    { ...ofIssue, workflow: "uncommitted" },
    {
      match: { action: "opened" },
      allowed_actors: ["alice"],
    },
  );
  for (const id of ["feed", "issues"]) {
    const hasSeeded = async () => (await stage.api("GET", `/v1/triggers/${id}`)).body.poll?.seeded;
    await until(`the trigger ${id} to seed`, hasSeeded);
  }
}

function publish({ scratch }) {
  renameSync(writeFile(`${scratch}/feed.new`, `${published}\n`), `${scratch}/feed`);
}

async function finishCalled(user, title) {
  const task = await taskCalled(user, title, "saved");
  await task.reaches("done");
  await task.archive();
  return task;
}

/** The command prints the events past its cursor, and the one before them. */
export async function fire(user) {
  const titles = [`event-${++published}`, `event-${++published}`];
  publish(user.stage);
  for (const title of titles) await finishCalled(user, title);
}

/** A sender posts again what was not answered. */
export async function post(user) {
  const titles = [`posted-${++posted}`, `posted-${++posted}`];
  for (const id of titles) {
    const body = JSON.stringify({ id });
    const signature = createHmac("sha256", WEBHOOK_SECRET).update(body).digest("hex");
    const headers = { "x-hub-signature-256": `sha256=${signature}` };
    await user.ok("POST", "/v1/triggers/webhook/events", body, { headers });
  }
  const [first, second] = [
    await finishCalled(user, titles[0]),
    await finishCalled(user, titles[1]),
  ];
  const done = first.heard("task.state_changed").find(({ payload }) => payload.to === "done");
  assert.ok(done.id < second.heard("task.created")[0].id, `task ${second.id} did not wait`);
}

/** It is due every second under one key, and proposes its task. */
export async function schedule(user) {
  const title = `scheduled-${++scheduled}`;
  const terms = { dedupe_key: "once", on_fire: "propose" };
  const file = writeTrigger(user.stage, title, { type: "schedule", every: "1s" }, { title }, terms);
  const task = await taskCalled(user, title, "saved");
  await task.reaches("paused");
  await task.act("resume");
  await finishCalled(user, title);
  Deno.removeSync(file);
}
