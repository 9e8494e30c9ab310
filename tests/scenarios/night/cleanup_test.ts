import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { doneJob, job } from "./support.ts";

const commit = (file) => `echo ${file} > ${file} && git add ${file} && git commit -qm ${file}`;

Deno.test("a night's tasks are cleared together", async (t) => {
  await using app = await startApp();
  const task = (...args) => app.cli(["task", ...args.map(String)]);
  const ok = async (...args) => {
    const { code, stdout, stderr } = await task(...args);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const hasBranch = (name) => app.git(["branch", "--list", name]) !== "";
  const stateOf = async (each) => (await each.get()).state;

  await t.step("an action goes on past a refusal, and says that there was one", async () => {
    const steps = [{ id: "gate", type: "manual", instructions: "Look" }, command("end", "true")];
    const [one, two] = [await app.addTask({ steps }), await app.addTask({ steps })];
    for (const each of [one, two]) await each.reaches("awaiting_gate");
    const decided = await task("approve", one.id, two.id, "--decision", "x");
    assert.match(decided.stderr, /--decision is about one task/);

    const { code, stdout } = await task("cancel", one.id, 99, two.id, one.id, "--json");
    assert.equal(code, 1);
    assert.deepEqual(
      JSON.parse(stdout).map(({ id, state, reason }) => [id, state ?? reason]),
      [[one.id, "aborted"], [two.id, "aborted"], [99, "not_found"]],
    );
    assert.equal(JSON.parse(await ok("archive", one.id, "--json")).state, "archived");
  });

  await t.step(
    "a task is archived after those that build on it, and keeps its branch",
    async () => {
      const first = await doneJob(app, commit("unwanted"), { branch_name: "unwanted" });
      const second = await doneJob(app, "true", { after: [first], branch_name: "idle" });
      assert.deepEqual((await ok("archive", first.id, second.id, "--delete-branch")).split("\n"), [
        `task ${second.id} is now archived`,
        "  branch idle deleted: it had no commits",
        `task ${first.id} is now archived`,
        "  branch unwanted kept: it has commits, and main lacks its changes to unwanted",
        "",
      ]);
    },
  );

  await t.step("--landed takes what is wholly on the base, and its branch", async () => {
    const named = (name, script, request) => job(app, script, { branch_name: name, ...request });
    const first = await named("first", commit("a"));
    const second = await named("second", "echo b > b", { after: [first] });
    const squashed = await named("squashed", `${commit("c")} && ${commit("d")}`);
    const later = await named("later", commit("e"));
    const reverted = await named("reverted", commit("f"));
    const partial = await named("partial", `${commit("g")} && ${commit("notes")}`);
    for (const each of [first, second, squashed, later, reverted, partial]) {
      await each.reaches("done");
    }
    app.git(["merge", "--squash", "squashed"]);
    app.git(["commit", "-m", "Squashed by hand"]);
    await ok("sync", second.id, first.id);
    await ok("land", partial.id, "--exclude", "notes");
    await ok("land", first.id, second.id, later.id, reverted.id);
    app.git(["revert", "--no-edit", "HEAD"]);
    Deno.writeTextFileSync(`${later.worktree}/more`, "more");
    app.git(["-C", later.worktree, "add", "more"]);
    app.git(["-C", later.worktree, "commit", "-m", "More"]);

    assert.match((await app.cli(["gc"])).stdout, /archiving 3 landed tasks would free \d/);
    const { landed } = (await app.ok("GET", "/v1/doctor?probe=false")).storage;
    assert.ok(landed.tasks === 3 && landed.bytes > 0);

    const { code, stdout, stderr } = await task(
      "archive",
      "--landed",
      "--project",
      app.project.id,
      "--delete-branch",
    );
    assert.equal(code, 0, stderr);
    assert.deepEqual(stdout.match(/\w+(?= deleted: its work is on main)/g), [
      "second",
      "first",
      "squashed",
    ]);
    assert.ok(!["first", "second", "squashed"].some(hasBranch));
    assert.equal(stderr.match(/was not archived: it has changes that main lacks/g).length, 3);

    const kept = await ok(
      "archive",
      later.id,
      reverted.id,
      partial.id,
      "--force",
      "--delete-branch",
    );
    assert.deepEqual(kept.match(/(?<=branch ).*/g), [
      "later kept: it has commits, and main lacks its changes to more",
      "reverted kept: it has commits, and its landing was taken back, so main lacks its changes to f",
      "partial kept: it has commits, and its landing excluded notes",
    ]);
    assert.ok(["later", "reverted", "partial"].every(hasBranch));

    app.git(["cherry-pick", "later"]);
    assert.match(await ok("delete", later.id, "--branch"), /later deleted: its work is on main/);
  });

  await t.step("the timer outlives a restart, and leaves what is dirty or in use", async () => {
    const [due, talking, dirty] = await Promise.all(
      ["x", "y", "z"].map((file) => doneJob(app, commit(file))),
    );
    await ok("land", due.id, talking.id, dirty.id);
    const chat = await talking.act("chat", {});
    // Its files are as they landed, and so only the index holds this.
    Deno.writeTextFileSync(`${dirty.worktree}/z`, "staged\n");
    app.git(["-C", dirty.worktree, "add", "z"]);
    Deno.writeTextFileSync(`${dirty.worktree}/z`, "z\n");
    await app.ok("PATCH", "/v1/config", { archive_landed_after: "1h" });
    await app.stop();
    assert.ok(exists(due.worktree));

    const file = `${app.configDir}/config.yaml`;
    const settings = Deno.readTextFileSync(file);
    Deno.writeTextFileSync(file, settings.replace(/(?<=archive_landed_after"?: *"?)1h\w*/, "1ms"));
    await app.start();
    await until("the first to be archived", async () => await stateOf(due) === "archived");
    assert.equal(await stateOf(talking), "done");
    await app.ok("POST", `/v1/chats/${chat.id}/close`);
    await until("the second to be archived", async () => await stateOf(talking) === "archived");
    assert.equal(await stateOf(dirty), "done");
    assert.ok(hasBranch((await due.get()).branch_name));
  });
});
