import assert from "node:assert/strict";
import { nextReport, reaches, run } from "../../delegation/support.ts";
import { startApp } from "../../kit/app.ts";
import { openChat, startChat } from "../../kit/chat.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { commitFile, release, waitFor } from "../../kit/steps.ts";
import { openTui } from "../../kit/tui.ts";
import { until } from "../../kit/wait.ts";

const CHECK = `test ! -e broken; if [ -e slow ]; then ${waitFor("go")}; fi`;

Deno.test("landing a chat's work", async (t) => {
  await using app = await startApp({
    files: { ".vincent/project.yaml": `check: ${JSON.stringify(CHECK)}\n` },
    agent: [{ when: "Commit", run: commitFile("committed") }, "succeed"],
  });
  const onMain = (repo) => app.git(["ls-tree", "--name-only", "main"], repo).split("\n");
  const landed = ({ id }) =>
    until("the landing", async () => (await app.task(id).get()).landed_sha);
  async function chatWith(...names) {
    const chat = await startChat(app);
    for (const name of names) writeFile(`${chat.worktree}/${name}`, `${name}\n`);
    return chat;
  }

  await t.step("a refusal changes nothing, and a failed landing can be fixed", async () => {
    const chat = await chatWith();
    assert.match((await chat.refuses("land")).message, /chat c1: it has no changes/);
    const { headers } = await app.api("GET", `${chat.path}/diff`);
    writeFile(`${chat.worktree}/broken`, "");
    const stale = await chat.refuses("land", { tree: headers.get("x-tree") });
    assert.equal(stale.details.reason, "stale_tree");
    await chat.refuses("land", { message: " " }, 400);
    assert.equal((await chat.get()).state, "idle");
    assert.match((await app.cli(["task", "land", "c1"])).stderr, /That is a chat's id/);
    assert.match((await app.refused(404, "GET", "/v1/tasks/1")).hint, /vincent chat show c1/);

    const [{ path, tree }] = await app.json(["chat", "diff", "c1", "--stat"]);
    const failed = await app.cli(["chat", "land", "c1", "--tree", tree]);
    assert.deepEqual([path, failed.code, onMain().includes("broken")], ["broken", 1, false]);
    assert.equal((await app.task(1).get()).land_failure.reason, "check_failed");
    Deno.renameSync(`${chat.worktree}/broken`, `${chat.worktree}/fixed`);
    assert.equal((await app.json(["chat", "land", 1]))[0].landed, true);
    assert.deepEqual([onMain().includes("fixed"), app.agentCalls().length], [true, 0]);
    assert.match((await chat.refuses("land")).message, /nothing left to land/);
    const linked = await openChat(app.task(1));
    assert.equal((await linked.refuses("land")).code, "chat_linked_to_task");
  });

  await t.step("an archived subagent lands from its branch, and can be revised", async () => {
    const subagent = await run(app, "Commit", { archive_on_completion: true });
    await nextReport(app);
    await reaches(app, subagent, "archived");
    const path = `/v1/chats/${subagent.id}`;
    const { body, headers } = await app.api("GET", `${path}/diff`);
    assert.match(body, /^\+committed$/m);
    const { tasks } = await app.ok("POST", `${path}/land`, { tree: headers.get("x-tree") });
    await landed(tasks[0]);
    assert.deepEqual([onMain().includes("committed"), app.agentCalls().length], [true, 1]);
    const task = app.task(tasks[0].id);
    await task.act("revise", { prompt: "Polish it" });
    await task.reaches("done");
    assert.equal(app.agentCalls().length, 2);
  });

  await t.step("each of several repositories lands by itself, across a crash", async () => {
    const [second, third] = [app.makeRepo("second"), app.makeRepo("third")];
    const with_projects = [];
    for (const path of [second, third]) {
      with_projects.push((await app.ok("POST", "/v1/projects", { path })).id);
    }
    const { id, worktrees, worktree_path } = await run(app, "Look", { with_projects });
    await nextReport(app);
    writeFile(`${worktrees[0].path}/slow`, "x\n");
    writeFile(`${worktrees[2].path}/other`, "x\n");
    const { body, headers } = await app.api("GET", `/v1/chats/${id}/diff`);
    assert.match(body, /^\+\+\+ b\/third\/other$/m);
    const request = { tree: headers.get("x-tree"), archive: true };
    const { tasks } = await app.ok("POST", `/v1/chats/${id}/land`, request);
    assert.deepEqual(tasks.map((task) => task.project_id), [app.project.id, with_projects[1]]);
    await app.crashAndRestart();
    release(app, "go");
    for (const task of tasks) await landed(task);
    assert.deepEqual([onMain().includes("slow"), onMain(third).includes("other")], [true, true]);
    await until("the directory to go", () => !exists(worktree_path));
    assert.equal(app.git(["branch", "--list", "vincent/*"], second), "");
  });

  await t.step("the terminal UI lands the diff that it shows", async () => {
    const chat = await chatWith("by-key");
    await using tui = await openTui(app);
    tui.press("5");
    await tui.shows(new RegExp(`❯ +c${chat.id} `));
    tui.press("L");
    await tui.shows("▸ by-key");
    tui.press("L");
    await tui.shows(`Land chat c${chat.id} "Think aloud" on main?`);
    await tui.shows(/will run on the merged result:\n +test ! -e broken/);
    const dry = await app.cli(["chat", "land", `c${chat.id}`, "--dry-run"]);
    assert.ok(dry.stdout.endsWith(`merged result:\n  ${CHECK}\n`), dry.stdout);
    tui.press("y");
    await tui.shows("Landed on main");
    assert.ok(onMain().includes("by-key"));
  });
});
