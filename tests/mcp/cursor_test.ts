/** Cursor is wired by a file in the worktree. A shell script stands in for it. */

import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { agent, command, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";

const FILE = ".cursor/mcp.json";
const OWN = '{"mcpServers": {"mine": {"command": "mine"}}}\n';

/** It notes what it was given, then runs its prompt as a script. */
const CURSOR = `#!/bin/sh
[ "$1" = -p ] || exit 0
echo "$@" > "$SCRATCH/args"
cat ${FILE} > "$SCRATCH/seen"
sh >&2 || exit 1
echo '{"type":"result","subtype":"success","result":"Done."}'
`;

const cursor = (id, script) => agent(id, script, { agent: "cursor", max_retries: 0 });
const COMMIT = "echo x > work && git add -A && git commit -qm Work";

Deno.test("Cursor's MCP file", async (t) => {
  await using app = await startApp();
  writeFile(`${app.root}/agent/cursor`, CURSOR, 0o755);
  const noted = (name) => Deno.readTextFileSync(`${app.scratch}/${name}`);
  const finish = async (...steps) => {
    const task = await app.addTask({ steps });
    await task.reaches("done");
    return task;
  };
  const git = (task, ...args) => app.git(args, task.worktree);

  await t.step("is there for the run alone, holds no secret and is never committed", async () => {
    const task = await finish(cursor("work", COMMIT));
    assert.match(noted("args"), /--approve-mcps/);
    assert.deepEqual(JSON.parse(noted("seen")).mcpServers, {
      vincent: {
        url: "${env:VINCENT_MCP_URL}",
        headers: { Authorization: "Bearer ${env:VINCENT_MCP_TOKEN}" },
      },
    });
    assert.equal(git(task, "diff", "--name-only", "main"), "work");
    assert.ok(!exists(`${task.worktree}/.cursor`));
  });

  await t.step("gives way again to the user's link, after the last of a group", async () => {
    const link = command("link", `mkdir .cursor && ln -s ../README.md ${FILE}`);
    const steps = [
      cursor("quick", waitFor("a")),
      cursor("slow", `${waitFor("b")}; grep vincent ${FILE}`),
    ];
    const task = await app.addTask({ steps: [link, { id: "both", type: "parallel", steps }] });
    await Promise.all([task.runs("quick"), task.runs("slow")]);
    release(app, "a");
    await until("one to end", async () => (await task.history()).includes("quick succeeded"));
    release(app, "b");
    await task.reaches("done");
    assert.equal(Deno.readLinkSync(`${task.worktree}/${FILE}`), "../README.md");
    assert.equal(task.read("README.md"), "# Scratch\n");
  });

  await t.step("that cannot be written fails the step, and says why", async () => {
    const task = await app.addTask({
      steps: [command("mk", "touch .cursor"), cursor("work", "true")],
    });
    const { block_detail } = await task.blocks("mcp_unsupported");
    assert.match(block_detail, /\.cursor is a file or a link, not a directory[^]*mcp\.wire_steps/);
  });

  await t.step("gives way again to a tracked one, even after a crash", async () => {
    app.commit({ [FILE]: OWN, ".cursor/.gitignore": "cache" });
    const assertAsBefore = (task) => {
      assert.deepEqual([task.read(FILE), task.read(".cursor/.gitignore")], [OWN, "cache"]);
      assert.equal(git(task, "diff", "--name-only", "main"), "work");
      assert.equal(git(task, "ls-files", "-t", FILE), `H ${FILE}`);
      assert.deepEqual([...Deno.readDirSync(`${app.dataDir}/loans`)], []);
    };
    assertAsBefore(await finish(cursor("work", COMMIT)));
    assert.deepEqual(Object.keys(JSON.parse(noted("seen")).mcpServers), ["mine", "vincent"]);

    const script = `${COMMIT} && touch "$SCRATCH/committed"; ${waitFor("never")}`;
    const task = await app.addTask({ steps: [cursor("work", script)] });
    await until("the commit", () => exists(`${app.scratch}/committed`));
    await task.act("pause");
    await app.crash();
    assert.match(task.read(FILE), /vincent/);
    await app.start();
    await task.reaches("paused");
    assertAsBefore(task);
  });

  await t.step("has only our server while a restricted step runs, which may call it", async () => {
    const denying = (rule) => JSON.stringify({ permissions: { allow: [], deny: [rule] } });
    writeFile(`${app.home}/.cursor/cli-config.json`, denying("Shell(rm)"));
    app.commit({ ".cursor/cli.json": denying("Read(.env)") });
    const steps = [
      cursor("free", waitFor("held")),
      {
        ...cursor("held", `! grep mine ${FILE} && cp .cursor/cli.json rules && ${waitFor("held")}`),
        permission_mode: "restricted",
      },
    ];
    const task = await app.addTask({ steps: [{ id: "both", type: "parallel", steps }] });
    await task.runs("held");
    release(app, "held");
    await task.reaches("done");
    assert.deepEqual(JSON.parse(task.read("rules")).permissions, {
      allow: ["Mcp(vincent:*)"],
      deny: ["Shell(rm)", "Read(.env)"],
    });
    assert.deepEqual([task.read(FILE), task.read(".cursor/cli.json")], [
      OWN,
      denying("Read(.env)"),
    ]);
    assert.equal(git(task, "status", "--porcelain"), "?? rules");
  });

  await t.step("does not take the place of one that is in conflict", async () => {
    const edit = (text) => `echo ${text} > ${FILE} && git commit -qam ${text}`;
    const script = `${edit("a")} && git reset -q --hard HEAD~ && ${
      edit("b")
    } && ! git merge 'HEAD@{2}'`;
    const task = await app.addTask({ steps: [command("clash", script), cursor("work", "true")] });
    assert.match((await task.blocks("mcp_unsupported")).block_detail, /has a merge conflict/);
    assert.match(task.read(FILE), /^<<<<<<</);
  });
});
