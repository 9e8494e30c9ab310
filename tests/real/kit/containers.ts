// What containers_test.ts runs in namespaces of its own.
import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { openChat } from "../../kit/chat.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, commitFile } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { holdToContract, SH_AGENT } from "../../places/contract.ts";
import { lands, setCommands } from "../../scenarios/landing/support.ts";
import { IMAGE, startPodman } from "./podman.ts";

const running = (script) => `RUN(${script})RUN`;

Deno.test("under real podman", async (t) => {
  using podman = startPodman();
  await using app = await startApp({
    config: { agents: SH_AGENT, container: { image: IMAGE, runtime: podman.program } },
    files: {
      "README.md": "# Scratch\n",
      "status.json": '{"name":"step_status","arguments":{"body":{"message":"from inside"}}}',
    },
  });
  writeFile(`${app.home}/.claude/login`, "logged in\n");
  const nameOf = (task) => `vincent-task-${task.id}`;
  const idOf = (task) => podman.run("ps", "--all", "--quiet", "--filter", `name=^${nameOf(task)}$`);

  await t.step("steps, checks and a chat share a container, until archive", async () => {
    const probe = "wget -qO- ${VINCENT_MCP_URL%/mcp/*}/v1/health 2> health";
    const work =
      `hostname > /places; cp ~/.claude/login .; call-tool status.json > answer 2>&1; ${probe}; ` +
      "echo $VINCENT_MCP_URL > url";
    const task = await app.addTask({
      steps: [
        agent("write", running(work), { check: "hostname >> /places", on_input: "require" }),
        command("save", `hostname >> /places; cp /places .; ${commitFile("done")}`),
      ],
    });
    await task.reaches("done");
    assert.equal(task.read("places"), `${idOf(task)}\n`.repeat(3));
    assert.equal(task.read("login"), "logged in\n");
    assert.equal(app.git(["log", "-1", "--format=%an"], task.worktree), "Image");

    const [run] = await task.steps();
    assert.deepEqual([run.cost_usd, run.status_message], [0.5, "from inside"], task.read("answer"));
    const url = new URL(task.read("url").trim());
    assert.equal(url.hostname, "host.docker.internal");
    assert.notEqual(url.port, new URL(app.url).port);
    assert.match(task.read("health"), /404/);

    const chat = await openChat(task);
    await chat.say(running("hostname > /talked"));
    await chat.act("close");
    assert.equal(podman.run("exec", nameOf(task), "cat", "/talked"), idOf(task));

    // Only the image has that program, and only the merged result has both files.
    app.commit({ later: "" });
    setCommands(app, {
      check: "test -x /bin/call-tool && git ls-files --error-unmatch done later",
    });
    await lands(task);
    assert.equal(podman.run("ps", "--all", "--format", "{{.Names}}"), nameOf(task));

    await task.act("archive");
    assert.equal(idOf(task), "");
  });

  await t.step(
    "git works in an awkward repository, and unregisters no other worktree",
    async () => {
      const path = app.makeRepo('a: b, "é"');
      app.git(["init", "--separate-git-dir", `${app.root}/else:where`], path);
      app.git(["worktree", "add", `${app.scratch}/mine`], path);
      const { id: project_id } = await app.ok("POST", "/v1/projects", { path });
      const steps = [command("tidy", `git worktree prune; ${commitFile("done")}`)];
      const task = await app.addTask({ project_id, steps });
      await task.reaches("done");
      assert.equal(app.git(["branch", "--show-current"], `${app.scratch}/mine`), "mine");
      await task.act("archive");
    },
  );

  await t.step("a timeout ends the processes inside, and leaves the container", async () => {
    // Without the marker, only the pid file leads to the first; the second leaves the group.
    // Only its parent leads to the third.
    const run = "env -i sleep 601 & setsid sleep 602 & setsid env -i sleep 604 & " +
      "touch started; exec env -i sleep 603";
    const task = await app.addTask({
      steps: [command("hang", run, { timeout: "4s", max_retries: 0 })],
    });
    await task.blocks("timeout");
    assert.ok(exists(`${task.worktree}/started`));
    assert.equal((await task.steps())[0].exit_code, -1);
    assert.doesNotMatch(podman.run("exec", nameOf(task), "ps"), /sleep 60\d/);

    // The same goes for a person's program, when its command is ended.
    const script = "hostname > visited; exec sleep 604";
    const visit = app.spawn(["task", "exec", task.id, "--", "sh", "-c", script]);
    await until("the program", () => exists(`${task.worktree}/visited`) && task.read("visited"));
    await visit.kill("SIGTERM");
    assert.deepEqual([(await visit.exited).code, task.read("visited").trim()], [143, idOf(task)]);
    assert.doesNotMatch(podman.run("exec", nameOf(task), "ps"), /sleep 60\d/);
  });

  await t.step("so it does in an image that cannot give a step a group of its own", async () => {
    const strip = command("strip", "rm /bin/setsid");
    const hang = command("hang", "env -i sleep 605 & touch started; wait", {
      timeout: "2s",
      max_retries: 0,
    });
    const task = await app.addTask({ steps: [strip, hang] });
    await task.blocks("timeout");
    assert.ok(exists(`${task.worktree}/started`));
    assert.doesNotMatch(podman.run("exec", nameOf(task), "ps"), /sleep 605/);
  });

  await holdToContract(t, app, "container");

  await t.step("after a crash, the step runs again in a new container", async () => {
    const run = "if [ -e first ]; then hostname > second; else hostname > first; sleep 600; fi";
    const task = await app.addTask({ steps: [command("work", run, { max_retries: 0 })] });
    await until("the step", () => exists(`${task.worktree}/first`) && task.read("first"));
    await app.crashAndRestart();
    await task.reaches("done");
    assert.deepEqual(await task.attempts(), ["interrupted", "succeeded"]);
    assert.notEqual(task.read("second"), task.read("first"));
    assert.equal(task.read("second").trim(), idOf(task));
  });
});
