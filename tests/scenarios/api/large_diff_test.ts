import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const lines = (count, width = 99) => `yes ${"x".repeat(width)} | head -n ${count}`;

Deno.test("a large diff is counted and abridged, and any file of it can be had whole", async (t) => {
  const files = { "old.txt": "kept\n".repeat(600_000), "package.json": '{"test": "jest"}\n' };
  await using app = await startApp({ files });
  const work = [
    `${lines(110_000)} > huge.log`,
    `git mv old.txt "new name.txt"; ${lines(22_000)} >> "new name.txt"`,
    `mkdir litter; for n in 1 2 3 4 5; do ${lines(9_000)} > litter/$n; done`,
    `echo '{"test": "true"}' > package.json`,
  ];
  const task = await app.addTask({ steps: [command("work", work.join("\n"))] });
  await task.reaches("done");
  const diff = (...flags) => app.cli(["task", "diff", task.id, ...flags]);

  await t.step("every file has its counts, but for a huge one, which has its size", async () => {
    for (const by of [[], ["--by", "lane"]]) {
      const stats = await app.json(["task", "diff", task.id, "--stat", ...by]);
      assert.deepEqual(stats.map(({ path, added, huge }) => [path, huge ?? added]), [
        ["huge.log", 11_000_000],
        ...[1, 2, 3, 4, 5].map((n) => [`litter/${n}`, 9_000]),
        ["new name.txt", 22_000],
        ["package.json", 1],
      ]);
    }
  });

  await t.step("new files that are left out hide no edit from the reviewer's notes", async () => {
    const patch = await app.ok("GET", `${task.path}/diff?abridged`);
    assert.deepEqual(patch.match(/^Omitted .*/gm), [
      "Omitted 11000000",
      "Omitted 909019 +9000 -0",
      "Omitted 2222053 +22000 -0",
    ]);
    assert.match(
      (await diff("--stat")).stdout,
      /huge\.log +10\.5MB.*edits existing tests: package/s,
    );
  });

  await t.step("by lane, each file that is left out is named", async () => {
    assert.match((await diff("--by", "lane")).stderr, /huge\.log is too large.*--path .huge\.log/);
  });

  await t.step("the whole patch applies, and --json holds the same", async () => {
    const { stdout } = await diff();
    Deno.writeTextFileSync(`${app.scratch}/whole.patch`, stdout);
    app.git(["apply", `${app.scratch}/whole.patch`]);
    assert.equal(Deno.statSync(`${app.repo}/huge.log`).size, 11_000_000);
    assert.ok((await app.json(["task", "diff", task.id])).diff === stdout);
  });

  await t.step("one file comes alone, as a rename if it is one", async () => {
    const { stdout } = await diff("--path", "./new name.txt");
    assert.match((await diff("--path", "../x")).stderr, /"..\/x" is not within the repository/);
    assert.deepEqual(stdout.match(/^(diff|rename) .*/gm), [
      "diff --git a/old.txt b/new name.txt",
      "rename from old.txt",
      "rename to new name.txt",
    ]);
    assert.equal(stdout.match(/^\+x/gm).length, 22_000);
    assert.deepEqual([...Deno.readDirSync(app.env.TMPDIR)], []);
  });

  await t.step({
    name: "a patch that nobody reads is closed",
    ignore: Deno.build.os !== "linux",
    async fn() {
      const path = `${task.path}/diff?path=litter`;
      assert.equal((await app.api("HEAD", path)).status, 200);
      assert.equal((await app.api("HEAD", `${task.path}/diff?by=lane`)).status, 200);
      await (await app.fetch(`${path}&abridged`)).body.cancel();
      const fds = `/proc/${app.daemon.pid}/fd`;
      const isPatch = ({ name }) =>
        Deno.readLink(`${fds}/${name}`).then(
          (to) => /vincent-(patch|spool)-/.test(to),
          () => false,
        );
      const holdsPatch = async () =>
        (await Promise.all([...Deno.readDirSync(fds)].map(isPatch))).includes(true);
      await until("the patch to be closed", async () => !await holdsPatch());
    },
  });

  await t.step("a landing names only the first of many files", async () => {
    const many = await app.addTask({ steps: [command("work", "touch $(seq 101 130)")] });
    await many.reaches("done");
    const { stdout } = await app.cli(["task", "land", many.id]);
    assert.match(stdout, /Committed 30 files[^]* 120\n +and 10 more\n/);
  });
});
