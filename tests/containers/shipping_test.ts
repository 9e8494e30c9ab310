import assert from "node:assert/strict";
import { openChat, startChat } from "../kit/chat.ts";
import { writeFile } from "../kit/installation.ts";
import { agent, commitFile } from "../kit/steps.ts";
import { ended, pidIn } from "../kit/wait.ts";
import { failsToLand, lands, setCommands } from "../scenarios/landing/support.ts";
import { note, places, startContained } from "./support.ts";

const IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((who) => [[`GIT_${who}_NAME`, "A"], [`GIT_${who}_EMAIL`, "a@b"]]),
);

Deno.test("the work around a task's steps stays in a container", async (t) => {
  await using app = await startContained({
    config: { environment: { set: IDENTITY } },
    agent: [
      { when: "<conflicts>", run: `${note("resolver")}; echo both > file` },
      { when: "Hang", run: 'echo $PPID > "$SCRATCH/pid"', hang: true },
      { when: "Talk", run: note("chat") },
      { when: "Polish", run: `${note("revise")}; echo polished > file` },
      { run: commitFile("file", "task") },
    ],
  });
  const { runtime } = app;
  setCommands(app, { setup: note("setup"), teardown: note("teardown"), check: note("check") });
  const task = await app.addTask({ steps: [agent("write", "Go")] });
  const name = `vincent-task-${task.id}`;
  const within = (place, ...what) => what.map((each) => `${each} ${place}`);

  await t.step("setup and a revision, whose commit runs the hook inside", async () => {
    await task.reaches("done");
    const hook = writeFile(
      `${app.repo}/.git/hooks/pre-commit`,
      `#!/bin/sh\n${note("hook")}`,
      0o755,
    );
    await task.act("revise", { prompt: "Polish" });
    await task.reaches("done");
    Deno.removeSync(hook);
    assert.deepEqual(places(app), within(name, "setup", "revise", "check", "hook"));
    assert.equal(app.git(["show", "HEAD:file"], task.worktree), "polished");
  });

  await t.step("a chat's turns, which a crash ends and a lost container fails", async () => {
    const chat = await openChat(task);
    const id = runtime.idOf(task);
    await chat.say("Talk");
    assert.deepEqual(places(app), within(name, "chat"));

    await chat.send("Hang");
    const pid = await pidIn(`${app.scratch}/pid`);
    await app.crashAndRestart();
    await ended(pid);
    assert.ok(runtime.calls().some((call) => /chat-\d+\.pid \S+ TERM/.test(call)));
    assert.equal(runtime.idOf(task), id);

    Deno.removeSync(runtime.box(task), { recursive: true });
    const failed = await chat.say("Talk");
    assert.equal(failed.state, "failed");
    assert.match(JSON.stringify(failed), /container of task \d+ is gone/);
    await chat.act("close");
  });

  await t.step("a landing's resolver and check, or it does not land", async () => {
    app.commit({ file: "base\n" });
    {
      using _failing = runtime.failing("run", "no room");
      await failsToLand(task, "container_unavailable", { resolve: true });
    }
    await lands(task, { resolve: true });
    const aside = within(`${name}-aside`, "resolver", "setup", "check", "teardown");
    assert.deepEqual(places(app), aside);
    assert.deepEqual([...Deno.readDirSync(`${runtime.directory}/containers`)], []);
  });

  await t.step("teardown, before the container is removed", async () => {
    await task.act("archive");
    assert.deepEqual(places(app), within(name, "teardown"));
    assert.equal(runtime.idOf(task), undefined);
  });

  await t.step("but a free chat runs on the host", async () => {
    setCommands(app, {});
    Deno.copyFileSync(`${runtime.directory}/bin/claude`, `${app.root}/agent/claude`);
    await (await startChat(app)).say("Talk");
    assert.deepEqual(places(app), ["chat host"]);
  });
});
