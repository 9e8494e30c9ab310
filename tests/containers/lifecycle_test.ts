import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { agent, command, gate, release, waitFor } from "../kit/steps.ts";
import { ended, pidIn, until } from "../kit/wait.ts";
import { note, places, startContained } from "./support.ts";

const verbs = (calls) => calls.map((call) => call.split(" ")[0]);
const ONCE = { max_retries: 0 };

Deno.test("a task in a container", async (t) => {
  await using app = await startContained({
    config: { environment: { set: { KEY: "hunter2" }, unset: ["FROM_IMAGE"] } },
    env: { HOST_ONLY: "1" },
    agent: [{ run: note("agent"), cost: 0.25 }],
  });
  const { runtime } = app;

  await t.step("runs its agent, command, check, repair and follow-up in the one", async () => {
    const task = await app.addTask({
      steps: [
        agent("write", "Go", { check: note("check"), on_input: "require" }),
        command("test", `${note("command")}; env > env; test -e "$SCRATCH/fixed"`, ONCE),
      ],
    });
    await task.blocks("nonzero_exit");
    const id = runtime.idOf(task);
    await task.act("repair", { prompt: "Correct it" });
    await until("the repair", async () => (await task.history()).includes("__repair succeeded"));
    await task.reaches("blocked");
    release(app, "fixed");
    await task.act("retry");
    await task.reaches("done");
    await task.act("follow_up", { run: `${note("long")} # ${"x".repeat(70_000)}` });
    await task.reaches("done");

    const expected = ["agent", "check", "command", "agent", "command", "long"];
    assert.deepEqual(places(app), expected.map((name) => `${name} vincent-task-${task.id}`));
    assert.equal(runtime.idOf(task), id);
    assert.equal((await task.steps())[0].cost_usd, 0.25);
    const env = task.read("env");
    for (const line of [/^KEY=hunter2$/m, /^HOME=\/vincent-home$/m, /^VINCENT_STEP_ID=test$/m]) {
      assert.match(env, line);
    }
    assert.doesNotMatch(env, /HOST_ONLY|FROM_IMAGE|VINCENT_DATA_DIR/);
    const calls = runtime.calls();
    assert.doesNotMatch(calls.join("\n"), /hunter2|VINCENT_MCP_TOKEN=/);
    assert.deepEqual(verbs(calls).filter((verb) => /^(pull|run)$/.test(verb)), ["pull", "run"]);
    assert.match(
      app.agentCalls()[0].env.VINCENT_MCP_URL,
      /^http:\/\/host\.docker\.internal:\d+\/mcp\/step\/1$/,
    );

    await task.act("archive", { force: true });
    assert.ok(runtime.calls().includes(`rm --force --volumes ${id}`));
    assert.equal(runtime.idOf(task), undefined);
  });

  await t.step("reaches the host without a proxy", async () => {
    const env = { HTTP_PROXY: "http://127.0.0.1:9", NO_PROXY: "example.test" };
    const task = await app.addTask({
      steps: [command("a", "echo $no_proxy $NO_PROXY > out", { env })],
    });
    await task.reaches("done");
    const exempt = "example.test,host.docker.internal";
    assert.equal(task.read("out"), `${exempt} ${exempt}\n`);
  });

  await t.step("gives each lane its own, and says once that nothing is inherited", async () => {
    const lanes = [{ id: "a", steps: [command("work", note("lane"))] }];
    const task = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
    await task.reaches("done");
    assert.deepEqual(places(app), [`lane vincent-task-${task.id + 1}`]);
    assert.equal(app.log().match(/read as none/g).length, 1);
  });

  await t.step("is stopped from inside, and keeps its container", async () => {
    const task = await app.addTask({
      steps: [command("wait", `echo $$ > "$SCRATCH/pid"; ${waitFor("never")}`)],
    });
    const pid = await pidIn(`${app.scratch}/pid`);
    await task.act("cancel");
    await ended(pid);
    const run = await until("its exit", async () => (await task.steps()).find((r) => r.exit_code));
    assert.equal(run.exit_code, -1);
    assert.ok(
      runtime.calls().some((call) => new RegExp(`step-${run.id}\\.\\S+\\.stop TERM`).test(call)),
    );
    assert.ok(runtime.idOf(task));
  });

  await t.step("gets a new one when it has stopped, or its worktree is made again", async () => {
    const task = await app.addTask({ steps: [gate("a"), gate("b"), command("c", "true")] });
    await task.reaches("awaiting_gate");
    const ids = [runtime.idOf(task)];
    Deno.writeTextFileSync(`${runtime.box(task)}/running`, "false");
    await task.act("approve");
    await task.reaches("awaiting_gate");
    ids.push(runtime.idOf(task));
    Deno.removeSync(task.worktree, { recursive: true });
    await task.act("approve");
    await task.blocks("worktree_missing");
    await task.act("retry");
    await task.reaches("done");
    assert.equal(new Set([...ids, runtime.idOf(task)]).size, 3);
  });

  await t.step("blocks if it goes during a step, whatever failures are allowed", async () => {
    const lose = `rm -r "${runtime.directory}/containers/$INSIDE"; exit 137`;
    const once = `test -e lost && exit; touch lost; ${lose}`;
    const task = await app.addTask({
      steps: [command("a", once, { allow_failure: true }), command("b", "true")],
    });
    assert.match((await task.blocks("container_unavailable")).block_detail, /No such container/);
    await task.act("retry");
    await task.reaches("done");
    const history = ["a failed container_unavailable", "a succeeded", "b succeeded"];
    assert.deepEqual(await task.history(), history);
  });

  await t.step("loses it to a crash, unless its label has changed", async () => {
    const steps = [command("wait", `: > "$SCRATCH/in-$VINCENT_TASK_ID"; ${waitFor("go")}`)];
    const [ours, theirs] = [await app.addTask({ steps }), await app.addTask({ steps })];
    for (const { id } of [ours, theirs]) {
      await until("a step", () => exists(`${app.scratch}/in-${id}`));
    }
    const [first, foreign] = [runtime.idOf(ours), runtime.idOf(theirs)];
    await app.crash();
    Deno.writeTextFileSync(`${runtime.box(theirs)}/labels`, '"com.vincent.task":"99",');
    await app.start();
    release(app, "go");
    await ours.reaches("done");
    assert.deepEqual(await ours.attempts(), ["interrupted", "succeeded"]);
    assert.notEqual(runtime.idOf(ours), first);
    assert.match((await theirs.blocks("container_unavailable")).block_detail, /not this task's/);
    assert.equal(runtime.idOf(theirs), foreign);
  });

  await t.step("is rid of the locks of a git that died with it", async () => {
    const locks =
      '$(git rev-parse --git-path index --git-path HEAD --git-path "$(git symbolic-ref HEAD)")';
    const first = `for file in ${locks}; do : >"$file.lock"; done; : >"$SCRATCH/locked"; sleep 600`;
    const commit = "git -c user.name=A -c user.email=a@example.com commit --allow-empty -m Done";
    const script = `if [ "$VINCENT_STEP_ATTEMPT" = 1 ]; then ${first}; fi; ${commit}`;
    const task = await app.addTask({ steps: [command("commit", script, ONCE)] });
    await until("the locks", () => exists(`${app.scratch}/locked`));
    await app.crashAndRestart();
    await task.reaches("done");
  });

  await t.step("goes on after a crash while it was being made", async () => {
    Deno.writeTextFileSync(`${runtime.directory}/slow`, "");
    const task = await app.addTask({ steps: [command("a", "true")] });
    await until("the runtime", () => exists(`${runtime.directory}/making`));
    await app.crashAndRestart();
    await task.reaches("done");
    // A container's monitor that had the daemon's marker would be ended after the next crash.
    assert.equal(Deno.readTextFileSync(`${runtime.directory}/marker`), "\n");
  });
});

Deno.test("a workflow decides on its own container", async (t) => {
  await using app = await startContained({ config: { container: { image: "" } } });
  const { runtime } = app;
  const steps = [command("a", note("step"))];

  await t.step("with no image, the runtime is never called", async () => {
    const task = await app.addTask({ steps });
    await task.reaches("done");
    await task.act("archive");
    assert.deepEqual([places(app), runtime.calls()], [["step host"], []]);
  });

  await t.step("an included workflow that asks for an image is kept off the host", async () => {
    const boxed = { container: { image: "localhost/a" } };
    app.writeWorkflow("boxed", { steps, defaults: boxed });
    const create = (step, defaults) => {
      app.writeWorkflow("outer", { steps: [step], defaults });
      const body = { project_id: app.project.id, title: "x", workflow: "outer", paused: true };
      return app.api("POST", "/v1/tasks", body);
    };
    const include = { id: "in", type: "include", workflow: "boxed" };
    const split = { id: "split", type: "fan_out", lanes: [{ id: "a", workflow: "boxed" }] };
    for (const step of [include, split]) {
      const { status, body } = await create(step);
      assert.equal(status, 400);
      assert.match(body.error.message, /"boxed" asks for the image .* would run on the host/);
    }
    const chosen = await create(include, { container: { image: "" } });
    assert.match(chosen.body.warnings.join(), /defaults\.container of "boxed" is ignored/);
    const same = await create(include, boxed);
    assert.deepEqual([same.status, same.body.warnings ?? []], [201, []]);
  });

  await t.step("a follow-up's workflow stays in it, or replaces it with another", async () => {
    const task = await app.addTask({ steps, defaults: { container: { image: "localhost/a" } } });
    await task.reaches("done");
    app.writeWorkflow("silent", steps);
    app.writeWorkflow("other", { steps, defaults: { container: { image: "localhost/b" } } });
    app.writeWorkflow("around", [{ id: "in", type: "include", workflow: "boxed" }]);
    for (const workflow of ["silent", "around", "other"]) {
      await task.act("follow_up", { workflow });
      await task.reaches("done");
    }
    assert.deepEqual(places(app), Array(4).fill(`step vincent-task-${task.id}`));
    const images = runtime.calls().flatMap((call) => /^run .* (\S+) -c /.exec(call)?.[1] ?? []);
    assert.deepEqual(images, ["localhost/a", "localhost/b"]);

    await app.ok("DELETE", `/v1/projects/${app.project.id}?force=true`);
    assert.equal(runtime.idOf(task), undefined);
  });
});

Deno.test("nothing falls back to the host", async (t) => {
  await using app = await startContained();
  const { runtime } = app;
  const steps = [command("a", note("step"))];
  const refusal = async (workflow) => {
    app.writeWorkflow("refused", workflow);
    const body = { project_id: app.project.id, title: "x", workflow: "refused" };
    return (await app.refused(400, "POST", "/v1/tasks", body)).message;
  };

  await t.step("creation is refused", async () => {
    assert.match(await refusal([command("ps", "x", { shell: "pwsh" })]), /step "ps"/);
    const offline = { defaults: { container: { network: false } }, steps: [agent("a", "x")] };
    assert.match(await refusal(offline), /container\.network.*mcp\.wire_steps/);
    const absent = { defaults: { container: { runtime: "no-such-runtime" } }, steps };
    assert.match(await refusal(absent), /"no-such-runtime" is not available/);
  });

  await t.step("a task blocks without spending an attempt, until the cause is fixed", async () => {
    const task = await app.addTask({ steps, paused: true });
    const cases = [
      ["version", "container_unavailable", false],
      ["pull", "container_image_unavailable", false],
      ["run", "container_unavailable", true],
    ];
    for (const [verb, reason, hasWorktree] of cases) {
      using _failing = runtime.failing(verb, `${verb} went wrong`);
      await task.act(verb === "version" ? "resume" : "retry");
      assert.match((await task.blocks(reason)).block_detail, new RegExp(`${verb} went wrong`));
      assert.deepEqual([exists(task.worktree), await task.steps()], [hasWorktree, []]);
    }
    await task.act("retry");
    await task.reaches("done");
    assert.deepEqual(places(app), [`step vincent-task-${task.id}`]);

    using _failing = runtime.failing("rm", "device busy");
    await task.act("archive");
    assert.match(app.log(), /cannot remove a container.*device busy/);
  });

  await t.step("an agent that is not in the image is unavailable", async () => {
    const agents = { mine: { command: ["no-such-agent"], protocol: "text" } };
    await app.ok("PATCH", "/v1/config", { agents });
    const task = await app.addTask({ steps: [agent("a", "x", { agent: "mine", ...ONCE })] });
    const { block_detail } = await task.blocks("agent_unavailable");
    assert.match(block_detail, /no-such-agent is not on the PATH in its container/);
  });
});

Deno.test("an agent in a container starts no work on the host", async () => {
  const steps = [command("work", "true")];
  const workflows = { inside: steps, host: { defaults: { container: { image: "" } }, steps } };
  await using app = await startContained({ workflows, agent: ["hang"] });
  const [onHost, contained] = [
    await app.addTask({ workflow: "host" }),
    await app.addTask({ workflow: "inside" }),
  ];
  await Promise.all([onHost.reaches("done"), contained.reaches("done")]);
  await app.addTask({ steps: [agent("think", "Think.")] });
  const { env } = await until("the agent", () => app.agentCalls()[0]);
  const asAgent = { authorization: `Bearer ${env.VINCENT_MCP_TOKEN}` };
  const draft = { project_id: app.project.id, title: "More", paused: true };

  await app.refused(403, "POST", "/v1/tasks", { ...draft, workflow: "host" }, asAgent);
  await app.refused(403, "POST", `/v1/tasks/${onHost.id}/follow_up`, { prompt: "Go" }, asAgent);
  await app.refused(
    403,
    "POST",
    `/v1/tasks/${contained.id}/follow_up`,
    { workflow: "host" },
    asAgent,
  );
  await app.ok("POST", "/v1/tasks", { ...draft, workflow: "inside" }, asAgent);
});
