import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { startApp } from "../kit/app.ts";
import { CREATE, HTTP, ON, reaction, sign, TriggerHandle } from "./support.ts";

Deno.test("pushed events", async (t) => {
  await using app = await startApp(ON);
  const trigger = (id, keys) => new TriggerHandle(app, id, keys);
  const outcomes = async (trigger, ...events) => {
    const found = [];
    for (const event of events) found.push((await trigger.push(event)).outcome);
    return found;
  };
  const ids = (...names) => names.map((id) => ({ id }));
  const cancel = (id) => app.task(id).act("cancel");

  await t.step("make one paused, restricted task, however many arrive at once", async () => {
    await using stream = await app.events("/v1/events?types=trigger.fired");
    const action = {
      ...CREATE,
      title: ' N {{ printf "%.0f" .Event.n }} ',
      fields: { a: "{{ .Event.id }}" },
    };
    const hook = trigger("hook", { action, limits: { max_task_cost_usd: 2.5 } });
    const answers = await Promise.all([1, 2, 3].map(() => hook.push({ id: "e1", n: 12345678 })));
    assert.deepEqual(answers.map((a) => a.outcome).sort(), ["deduped", "deduped", "fired"]);
    const { task_id, delivery_id, action: { body } } = answers.find((answer) => answer.task_id);
    const task = await app.task(task_id).get();
    assert.deepEqual(
      [task.state, task.restricted, task.title, task.fields, task.max_task_cost_usd],
      ["paused", true, "N 12345678", { a: "e1" }, 2.5],
    );
    const { data } = await stream.sees(() => true);
    assert.deepEqual([data.task_id, data.project_id, data.payload], [task_id, 1, {
      trigger_id: "hook",
      delivery_id,
      action: "create_task",
    }]);
    const key = `trigger:hook:${createHash("sha256").update("e1").digest("hex").slice(0, 32)}`;
    assert.equal((await app.ok("POST", "/v1/tasks", body, { "idempotency-key": key })).id, task_id);

    await cancel(task_id);
    await app.task(task_id).act("archive");
    await app.ok("DELETE", `/v1/tasks/${task_id}`);
    assert.equal((await hook.deliveries("fired"))[0].task_id, null);
    assert.deepEqual(await outcomes(hook, { id: "e1" }), ["deduped"]);
  });

  await t.step("are refused in order, leaving no row", async () => {
    const door = trigger("door", { enabled: false });
    const refused = (status, body, signature = sign(body), id = "door") =>
      app.refused(status, "POST", `/v1/triggers/${id}/events`, body, {
        "x-hub-signature-256": signature,
      });
    trigger("clock", { enabled: false, source: { type: "schedule", project: 1, every: "1h" } });
    await refused(404, "{}", "", "nobody");
    await refused(413, " ".repeat(4 * 1024 * 1024 + 1), "", "clock");
    await refused(400, "{}", "", "clock");
    assert.equal((await refused(409, "{}", "")).details.reason, "the trigger is disabled");
    door.edit({ enabled: true });
    const unsigned = await refused(401, "not JSON", "");
    assert.deepEqual(await refused(401, "{}", sign("{}", "another")), unsigned);
    for (const body of ["[]", "{", '{"id": true}']) await refused(400, body);
    assert.deepEqual(await door.ledger(), []);
    assert.equal((await door.push({}, { "x-github-delivery": "d-1" })).action.body.title, "d-1");
    const signature = { ...door.keys.source.signature, secret_env: "UNSET" };
    door.edit({ source: { ...door.keys.source, signature } });
    assert.deepEqual(await refused(401, "{}", sign("{}", "")), unsigned);
  });

  await t.step("stop at the first stage that objects, and only firing uses a key", async () => {
    const picky = trigger("picky", {
      match: { "a.n": [1, true], tags: "x" },
      if: "{{ .Event.go }}",
      dedupe_key: "{{ .Event.key }}",
      action: { ...CREATE, title: "{{ .Event.title }}", github_issue: "{{ .Event.issue }}" },
      limits: { max_per_hour: 2 },
    });
    const sound = {
      id: "e",
      a: { n: 1 },
      tags: ["y", "x"],
      go: true,
      key: "k",
      title: "T",
      issue: "",
    };
    const cases = [
      [{ a: [{ n: 1 }], tags: null }, "filtered", /a\.n/],
      [{ tags: null }, "filtered", /tags/],
      [{ go: false }, "filtered"],
      [{ go: "yes" }, "error", /neither true nor false/],
      [{ key: " " }, "error", /dedupe_key/],
      [{ title: undefined }, "error", /action\.title.*no key "title"/],
      [{ issue: "#0" }, "error", /positive integer/],
      [{ title: "x".repeat(2000) }, "refused", /^title is over the limit/],
      [{}, "fired"],
      [{}, "deduped"],
      [{ key: "second", a: { n: "true" } }, "fired"],
      [{ key: "third" }, "rate_limited"],
    ];
    for (const [change, outcome, detail = /^/] of cases) {
      const answer = await picky.push({ ...sound, ...change });
      assert.equal(answer.outcome, outcome, JSON.stringify(answer));
      assert.match(answer.detail ?? "", detail);
    }
    assert.deepEqual(await picky.ledger(), cases.map(([, outcome]) => `e ${outcome}`));
  });

  await t.step("follow up, retry and cancel the task on a branch", async () => {
    const prompt = "Correct {{ .Event.why }}";
    const done = await app.addTask({ workflow: "quick", branch_name: "done" });
    const blocked = await app.addTask({
      steps: [{ id: "a", type: "agent", prompt: "{{ index 1 1 }}" }],
      branch_name: "red",
    });
    await Promise.all([done.reaches("done"), blocked.reaches("blocked")]);
    const more = trigger("more", { action: reaction("follow_up", { prompt }) });
    const miss = await more.push({ id: "1", branch: "don", why: "it" });
    assert.deepEqual([miss.outcome, /branch don$/.test(miss.detail)], ["refused", true]);
    assert.equal((await more.push({ id: "1", branch: "done", why: "it" })).task_id, done.id);
    assert.equal((await done.get()).state, "paused");
    const early = { id: "2", branch: "done", why: "it" };
    const { detail, refusal } = await more.push(early);
    assert.deepEqual([detail, refusal.code], [
      `cannot follow-up task ${done.id}: it is paused`,
      "invalid_state",
    ]);
    const dry = await more.test(early);
    assert.deepEqual([dry.outcome, dry.error, dry.refusal], ["refused", detail, refusal]);

    const again = trigger("again", { action: reaction("retry", { prompt }), on_fire: "create" });
    assert.equal((await again.test({ id: "1", branch: "red", why: "it" })).outcome, "fired");
    assert.equal((await blocked.get()).state, "blocked");
    again.edit({ overrun: "cancel_previous" });
    await again.push({ id: "1", branch: "red", why: "{{ .Task.ID }}" });
    await blocked.reaches("done");
    assert.match(app.agentCalls()[0].prompt, /^Correct \{\{ \.Task\.ID \}\}/);

    const stop = trigger("stop", { action: reaction("cancel"), on_fire: "create" });
    more.edit({ overrun: "cancel_previous" });
    for (const each of [stop, more]) assert.equal((await each.test(early)).outcome, "fired");
    assert.equal((await done.get()).state, "paused");
    await stop.push({ id: "1", branch: "done" });
    assert.equal((await done.get()).state, "aborted");
  });

  await t.step("skip or cancel what is unfinished, group by group", async () => {
    const skip = trigger("skip", { overrun: "skip", concurrency_key: "{{ slice .Event.id 0 1 }}" });
    assert.deepEqual(await outcomes(skip, ...ids("a1", "a2", "b1")), [
      "fired",
      "superseded",
      "fired",
    ]);
    await cancel((await skip.fired(1))[0].task_id);
    assert.deepEqual(await outcomes(skip, ...ids("a2", "b2")), ["fired", "superseded"]);

    const latest = trigger("latest", { overrun: "cancel_previous" });
    const [first, second] = [await latest.push({ id: "1" }), await latest.push({ id: "2" })];
    assert.equal(second.superseded_task_id, first.task_id);
    assert.equal((await app.task(first.task_id).get()).state, "aborted");
    latest.edit({ action: { ...CREATE, workflow: "absent" } });
    const third = await latest.push({ id: "3" });
    assert.deepEqual([third.outcome, third.superseded_task_id], ["refused", undefined]);
    assert.equal((await app.task(second.task_id).get()).state, "paused");
  });

  await t.step("meet in a dry run every refusal that they really would", async () => {
    const state = async () => [
      (await app.ok("GET", "/v1/tasks")).map(({ id, state }) => ({ id, state })),
      app.git(["branch", "--list"]),
    ];
    const before = await state();
    app.writeWorkflow("asks", {
      fields: [{ name: "n", required: true }],
      steps: ON.workflows.quick,
    });
    const cases = {
      "no-workflow": [{ action: { ...CREATE, workflow: "absent" } }, /"absent" not/, "cannot_fire"],
      "no-project": [{ source: { ...HTTP, project: 9 } }, /project 9 not found/, "cannot_fire"],
      "no-title": [{ action: { ...CREATE, title: "{{ .Event.t }}" } }, /not be blank/, "refusing"],
      "no-field": [{ action: { ...CREATE, workflow: "asks" } }, /required/, "refusing"],
    };
    for (const [id, [keys, message, kind]] of Object.entries(cases)) {
      const each = trigger(id, keys);
      const [dry, real] = [await each.test({ id: 1, t: " " }), await each.push({ id: 1, t: " " })];
      assert.match(real.detail, message);
      assert.deepEqual([dry.outcome, dry.error, dry.refusal], [
        "refused",
        real.detail,
        real.refusal,
      ]);
      assert.equal((await each.get()).trouble.kind, kind);
    }
    const titled = trigger("no-title", cases["no-title"][0]);
    assert.equal((await titled.test({ id: 1, t: "T" })).outcome, "fired");
    assert.deepEqual(await state(), before);
    assert.equal((await titled.push({ id: 1, t: "T" })).task_id, before[0][0].id + 1);
    assert.equal((await titled.get()).trouble, undefined);

    const { code, stdout } = await app.cli(["trigger", "test", "no-workflow"]);
    assert.equal(code, 1);
    assert.match(stdout, /^sample: \{"id":"sample"\}\n[^]*^outcome: refused — workflow "absent"/m);
    const status = (await app.cli(["trigger", "status"])).stdout;
    assert.match(status, /^door +no secret .*The daemon has no secret in UNSET/m);
    assert.match(status, /^no-field +refusing .*Its last request was refused: /m);
    assert.match(status, /^no-project +cannot fire .*Project 9 not found\.$/m);
    assert.match(status, /^no-title +armed /m);
  });

  await t.step("have a sample that fits each source", async () => {
    const github = (type, match, title) => (
      { source: { type, project: 1 }, match, allowed_actors: ["me"], action: { ...CREATE, title } }
    );
    const cases = [
      [
        github("github_issues", { action: "labeled", labels: "go" }, "{{ .Event.Issue.Labels }}"),
        /^\[go\]$/,
      ],
      [github("github_prs", { "Pull.BaseRef": "next" }, "{{ .Event.Pull.BaseRef }}"), /^next$/],
      [{
        source: { type: "schedule", project: 1, cron: "30 2 * * 1" },
        action: { ...CREATE, title: "{{ .Event.weekday }} {{ .Event.hour }}" },
      }, /^Monday 2$/],
      [{
        match: { "a.b": 3 },
        if: '{{ and (eq .Event.state "red") (eq .Event.kind "ci") }}',
        action: { ...CREATE, title: '{{ .Event.run.url }} {{ printf "%.0f" .Event.n }}' },
      }, /^sample 1$/],
    ];
    for (const [keys, title] of cases) {
      const each = trigger("sampled", { enabled: false, ...keys });
      const judgement = await each.test((await each.get()).sample);
      assert.equal(judgement.outcome, "fired", JSON.stringify(judgement));
      assert.match(judgement.action.body.title, title);
    }
  });

  await t.step("wait their turn across a crash, one by one or as the latest", async () => {
    const serial = trigger("serial", { overrun: "queue_serial" });
    const merged = trigger("merged", { overrun: "queue_coalesce" });
    for (const each of [serial, merged]) {
      const found = await outcomes(each, ...ids("1", "2", "3", "2"));
      assert.deepEqual(found, ["fired", "queued", "queued", "superseded"]);
    }
    await app.crashAndRestart();
    for (const each of [serial, merged]) await cancel((await each.fired(1))[0].task_id);
    const [, second] = await serial.fired(2);
    await merged.fired(2);
    assert.deepEqual((await merged.ledger()).slice(4), ["3 fired", "2 superseded"]);
    assert.deepEqual((await serial.ledger()).slice(4), ["2 fired"]);
    await cancel(second.task_id);
    assert.equal((await serial.fired(3))[2].event_id, "3");

    await outcomes(serial, ...ids(...Array.from({ length: 101 }, (_, n) => `h${n}`)));
    assert.equal((await serial.ledger()).at(-1), "h0 superseded");
    await app.ok("PATCH", "/v1/config", { triggers: { enabled: false } });
    assert.equal((await serial.deliveries("superseded")).length, 102);
    assert.equal((await serial.get()).disarmed_reason, "triggers.enabled is off in config.yaml");
  });

  assert.equal(app.log().match(/level=ERROR.*/g), null);
});
