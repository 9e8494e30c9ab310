/** What a person's own MCP client meets on `/mcp`. */

import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { connectMcp } from "../kit/mcp.ts";
import { agent, command, gate, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { CLIENTS, namesOf, READING } from "./lists.ts";

const config = {
  environment: { set: { API_KEY: "hunter2" } },
  notify: { command: ["true", "hunter2"] },
};
const workflows = {
  gated: [command("work", waitFor("go")), gate("review")],
  failing: [command("work", "exit 1", { max_retries: 0 })],
  asking: [agent("work", "Clean up")],
  loud: [command("work", "seq 1 20000")],
};

Deno.test("the official client on /mcp", async (t) => {
  await using app = await startApp({ config, workflows });
  await using mcp = await connectMcp(app);
  const bodyFor = (workflow, more) => ({
    project_id: app.project.id,
    title: "T",
    workflow,
    ...more,
  });
  const create = (...args) => mcp.ok("task_create", { body: bodyFor(...args) });

  await t.step("lists the tools, in the old protocol and the new", async () => {
    await using modern = await connectMcp(app, { versionNegotiation: { mode: "auto" } });
    assert.notEqual(
      modern.client.getNegotiatedProtocolVersion(),
      mcp.client.getNegotiatedProtocolVersion(),
    );
    for (const each of [mcp, modern]) {
      assert.equal(each.client.getServerVersion().name, "vincent");
      assert.deepEqual(
        await each.names(),
        namesOf(CLIENTS),
      );
      assert.equal((await each.ok("health")).status, "ok");
    }
  });

  await t.step("creates a task, waits for it with progress, and passes its gate", async () => {
    const { id, created_by_task_id } = await create("gated");
    assert.equal(created_by_task_id, null);
    await app.task(id).runs("work");
    const early = await mcp.ok("task_wait", { task_id: id, timeout_seconds: 0.01 });
    assert.deepEqual([early.state, early.woke, early.timed_out], ["running", false, true]);

    const heard = [];
    const onprogress = ({ message }) => heard.push(message);
    const waiting = mcp.call("task_wait", { task_id: id, timeout_seconds: 1e9 }, { onprogress });
    let count = 0;
    await until("progress", async () => {
      await mcp.ok("step_status", { id, step_id: "work", body: { message: `at ${count++}` } });
      return heard.includes("task.status_changed");
    });
    release(app, "go");
    const { text, structuredContent } = await waiting;
    assert.deepEqual(JSON.parse(text), structuredContent);
    const { waited_seconds, ...rest } = structuredContent;
    assert.deepEqual(rest, { task_id: id, state: "awaiting_gate", woke: true, timed_out: false });
    assert.ok(waited_seconds > 0);

    await mcp.ok("task_approve", { id: String(id) });
    assert.equal((await mcp.ok("task_wait", { task_id: id })).state, "done");
    assert.deepEqual(await mcp.ok("task_get", { id }), await app.task(id).get());
  });

  await t.step("learns why a task blocked, and gets the route's own errors", async () => {
    const { id } = await create("failing");
    assert.equal((await mcp.ok("task_wait", { task_id: id })).block_reason, "nonzero_exit");
    const error = await mcp.refused("invalid_state", "task_approve", { id });
    assert.deepEqual(error, await app.refused(409, "POST", `/v1/tasks/${id}/approve`));
    const listed = await mcp.ok("task_list", { query: { state: "blocked", limit: "5" } });
    assert.deepEqual(listed.map((task) => task.id), [id]);
    await mcp.refused("validation_failed", "task_create", { body: { titel: "x" } });
    const message = "x".repeat(70_000);
    await mcp.refused("payload_too_large", "step_status", { id, step_id: "w", body: { message } });
    await mcp.refused("not_found", "task_wait", { task_id: 999 });
    await mcp.refused("not_found", "task_delete", { id });
    await mcp.refused("not_found", "task_get", { id: `${id}/steps` });
  });

  await t.step("denies a permission with a reason, but edits no check", async () => {
    app.scriptAgent([{ permission: "rm -rf build" }]);
    const { id } = await create("asking");
    await app.task(id).reaches("awaiting_input");
    await mcp.ok("task_answer", { id, body: { allow: false, reason: "Use make clean" } });
    assert.match((await app.task(id).reaches("done")).final_message, /saying: Use make clean/);
    await mcp.refused("person_required", "task_retry", { id, body: { check_override: "true" } });
  });

  await t.step("is told what is wrong with its arguments", async () => {
    const cases = [
      ["task_get", {}, /^id is required/],
      ["task_get", { id: [1] }, /^id must be a string or a number/],
      ["trigger_get", { id: ".." }, /^id is not a name/],
      ["task_list", { qeury: {} }, /unknown argument "qeury".*query/],
      ["task_create", { body: "{}" }, /^body must be an object/],
      ["task_create", { idempotency_key: "a\nb" }, /printable ASCII/],
      ["task_wait", {}, /^task_id is required/],
      ["task_wait", { task_id: 1, timeout_seconds: -1 }, /^timeout_seconds must be a number, 0/],
    ];
    for (const [name, args, expected] of cases) {
      assert.match((await mcp.refused("invalid_arguments", name, args)).message, expected);
    }
  });

  await t.step("creates a task once for a key", async () => {
    const args = { body: bodyFor("failing", { paused: true }), idempotency_key: "once" };
    assert.equal((await mcp.ok("task_create", args)).id, (await mcp.ok("task_create", args)).id);
  });

  await t.step("writes and reads a scratch file", async () => {
    const file = { id: app.project.id, name: "plan.md" };
    await mcp.ok("scratch_write", { ...file, body: { content: "Plan", if_version: "new" } });
    assert.equal((await mcp.ok("scratch_read", file)).content, "Plan");
  });

  await t.step("gets a long transcript cut, and can page on", async () => {
    const { id } = await create("loud");
    await mcp.ok("task_wait", { task_id: id });
    const [{ id: run_id }] = await mcp.ok("task_steps", { id });
    const { text } = await mcp.call("task_transcript", { id, run_id });
    assert.match(text.slice(256 * 1024), /^\n\[Cut at 256 KiB\. /);
    let read = "";
    for (let offset = "0"; offset;) {
      const page = await mcp.call("task_transcript", { id, run_id, query: { offset } });
      const [kept, note = ""] = page.text.split("\n[Cut at");
      read += kept.slice(0, kept.lastIndexOf("\n") + 1);
      offset = /offset` (\d+)/.exec(note)?.[1];
    }
    assert.equal(read, await app.ok("GET", `/v1/tasks/${id}/steps/${run_id}/transcript`));
    const end = await mcp.call("task_transcript", { id, run_id, query: { tail: "1000" } });
    assert.match(end.text, /"20000"/);
  });

  await t.step("reads no secret of the settings", async () => {
    const { environment, notify } = await mcp.ok("config_get");
    assert.deepEqual(environment.set, { API_KEY: "[redacted]" });
    assert.deepEqual(notify.command, ["[redacted]", "[redacted]"]);
    assert.match(JSON.stringify(await app.ok("GET", "/v1/config")), /hunter2/);
    for (const name of Object.keys(READING)) {
      assert.doesNotMatch((await mcp.call(name)).text, /hunter2/, name);
    }
  });

  await t.step("needs the token", async () => {
    const wrong = { authorization: "Bearer wrong" };
    assert.equal((await app.refused(401, "POST", "/mcp", {}, wrong)).code, "unauthorized");
    await app.refused(401, "POST", "/mcp/step/1", {});
  });

  await t.step("has its wait ended by a stop", async () => {
    const { id } = await create("failing", { paused: true });
    const heard = Promise.withResolvers();
    const waiting = mcp.ok("task_wait", { task_id: id }, { onprogress: heard.resolve });
    let [priority, listening] = [0, false];
    heard.promise.then(() => listening = true);
    await until("the wait to begin", async () => {
      await mcp.ok("task_patch", { id, body: { priority: ++priority } });
      return listening;
    });
    await app.stop();
    const { state, woke, timed_out } = await waiting;
    assert.deepEqual([state, woke, timed_out], ["paused", false, false]);
  });
});
