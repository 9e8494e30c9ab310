import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, commitFile, release, waitFor } from "../../kit/steps.ts";
import { ended, pidIn, until } from "../../kit/wait.ts";
import { notePid } from "../lifecycle/support.ts";
import * as s from "./support.ts";

const scratchFile = (app, name) => Deno.readTextFileSync(`${app.scratch}/${name}`);

Deno.test("the landing queue", async (t) => {
  await using app = await startApp({ config: { max_parallel_tasks: 10 } });

  await t.step("ten at once leave a linear base, each commit of which was checked", async () => {
    const start = s.tip(app);
    const titles = Array.from({ length: 10 }, (_, n) => `Add part ${n}`);
    app.writeWorkflow("part", [command("work", "echo {{ .Task.ID }} > part{{ .Task.ID }}")]);
    const tasks = await Promise.all(
      titles.map((title) => app.addTask({ title, workflow: "part" })),
    );
    for (const task of tasks) await task.reaches("done");
    s.setCommands(app, { check: 'git rev-parse HEAD >> "$SCRATCH/checked"' });
    await Promise.all(tasks.map((task) => task.act("land")));
    for (const task of tasks) await s.landed(task);

    assert.deepEqual(s.subjects(app, start).sort(), titles);
    const line = app.git(["rev-list", "--reverse", "--no-merges", `${start}..main`]);
    assert.equal(scratchFile(app, "checked"), `${line}\n`);
    assert.deepEqual([s.read(app, "part9"), s.status(app)], ["9\n", ""]);
    assert.doesNotMatch(app.git(["worktree", "list"]), /landings/);
    assert.deepEqual([...Deno.readDirSync(`${app.dataDir}/landings`)], []);
  });

  await t.step("of two that pass alone and fail together, one lands", async () => {
    const [one, two] = await Promise.all(["a", "b"].map((n) => s.taskThat(app, `: > ${n}.seat`)));
    s.setCommands(app, { check: '[ $(ls *.seat | wc -l) = 1 ] || { echo "one seat"; exit 7; }' });
    await using events = await app.events();
    await one.act("land");
    await two.act("land");
    const [sha, { land_failure, state }] = [await s.landed(one), await s.outcome(two)];

    assert.deepEqual([state, land_failure.reason, s.tip(app)], ["done", "check_failed", sha]);
    assert.match(land_failure.detail, /exited with code 7:\none seat/);
    assert.deepEqual(await two.history(), ["work succeeded", "__land failed check_failed"]);
    const told = async (type) => (await events.sees(({ event }) => event === type)).data.payload;
    assert.deepEqual(await told("task.landed"), { sha, base_branch: "main", strategy: "squash" });
    assert.deepEqual(await told("task.land_failed"), land_failure);

    await two.act("follow_up", { run: "git merge -q main && git rm -q a.seat" });
    assert.equal((await two.reaches("done")).land_failure, null);
    await s.lands(two);
    assert.equal(app.git(["ls-files", "*.seat"]), "b.seat");
  });

  await t.step("a rebase checks each commit that it brings", async () => {
    s.setCommands(app, {});
    const task = await s.taskThat(app, `${commitFile("flaw")} && rm flaw && : > whole`);
    s.setCommands(app, { setup: "mkdir fresh", check: "[ ! -e flaw ]" });
    const { detail, hint } = await s.failsToLand(task, "check_failed", { strategy: "rebase" });
    assert.match(detail, /at the commit "Write flaw" of task \d+, though its last commit passes/);
    assert.match(hint, /--strategy squash/);
  });

  await t.step("the check has the setup's work, included files and ports of its own", async () => {
    s.setCommands(app, {});
    const task = await s.taskThat(app, "echo $VINCENT_PORT > port");
    app.commit({ ".worktreeinclude": ".env\n" });
    writeFile(`${app.repo}/.env`, "secret\n");
    s.setCommands(app, {
      setup: `cp .env installed; sh -c '${notePid("server")}; exec sleep 600' >/dev/null 2>&1 &`,
      check: 'grep -qx secret installed && [ "$VINCENT_PORT" -ne "$(cat port)" ]',
      teardown: 'cp installed "$SCRATCH/torn-down"; exit 1',
    });
    await s.lands(task);
    assert.equal(app.git(["show", "--format=", "--name-only", "main"]), "port");
    assert.equal(scratchFile(app, "torn-down"), "secret\n");
    await ended(await pidIn(`${app.scratch}/server`));
  });

  await t.step("a setup that fails or a check that hangs lands nothing", async () => {
    s.setCommands(app, {});
    const task = await s.taskThat(app, ": > unchecked");
    s.setCommands(app, { setup: "exit 2", check: "true" });
    await s.failsToLand(task, "setup_failed");
    s.setCommands(app, { check: "sleep 600", timeout: "50ms" });
    assert.match((await s.failsToLand(task, "check_failed")).detail, /ran past its timeout/);
    s.setCommands(app, { chekc: "true" });
    assert.match((await app.refused(400, "POST", `${task.path}/land`)).message, /"check"/);
    await s.lands(task, { check: false });
  });

  await t.step("a base that moves during the check is built on and checked again", async () => {
    s.setCommands(app, {});
    const task = await s.taskThat(app, ": > late");
    s.setCommands(app, { check: `ls mine >> "$SCRATCH/seen" || true; ${waitFor("moved")}` });
    await task.act("land");
    await s.inPhase(task, "checking");
    const mine = app.commit({ mine: "mine\n" });
    release(app, "moved");
    assert.equal(s.tip(app, `${await s.landed(task)}^`), mine);
    assert.equal(scratchFile(app, "seen"), "mine\n");
  });

  await t.step("a landing holds its task until it ends or is given up", async () => {
    s.setCommands(app, {});
    const [first, second] = await Promise.all(["x", "y"].map((n) => s.taskThat(app, `: > ${n}`)));
    const start = s.tip(app);
    s.setCommands(app, {
      check: `${notePid("check")}; ${waitFor("never")}`,
      teardown: ': > "$SCRATCH/tidied"',
    });
    await first.act("land");
    const waiting = await second.act("land");
    assert.deepEqual([waiting.landing.phase, waiting.available_actions], ["waiting", []]);
    const pid = await pidIn(`${app.scratch}/check`);
    for (const [action, body] of [["land"], ["archive"], ["follow_up", { run: "true" }]]) {
      const error = await app.refused(409, "POST", `${first.path}/${action}`, body);
      assert.equal(error.details.reason, "landing");
    }
    await app.refused(409, "DELETE", `/v1/projects/${app.project.id}?force=true`);

    for (const task of [second, first]) {
      await app.ok("DELETE", `${task.path}/land`);
      assert.equal((await s.outcome(task)).land_failure.reason, "canceled");
    }
    await ended(pid);
    assert.deepEqual([s.tip(app), exists(`${app.scratch}/tidied`)], [start, true]);
    await app.refused(409, "DELETE", `${first.path}/land`);
  });

  await t.step("what landed can be read after the archive, and new tasks have it", async () => {
    s.setCommands(app, {});
    const task = await s.taskThat(app, "echo kept > kept");
    const diff = await task.diff();
    await s.lands(task, { archive: true });
    await until("the archive", async () => (await task.get()).state === "archived");
    app.git(["branch", "-D", (await task.get()).branch_name]);
    assert.equal(await task.diff(), diff);
    assert.equal((await app.ok("GET", `${task.path}/diff?by=lane`)).sections[0].diff, diff);
    await s.taskThat(app, "grep -qx kept kept");
  });

  assert.deepEqual(app.log().match(/level=ERROR.*/g), null);
});
