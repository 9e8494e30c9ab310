// Takes every piece of work in scripts/upgrade/story.ts to its end.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { exists, namesIn } from "../../kit/files.ts";
import { until } from "../../kit/wait.ts";
import { ALERTS_SECRET } from "./fixture.ts";

const INBOX = "/v1/inbox?project_id=1&coordinator=session:default";

export async function carryOn(app, t) {
  for (const [name, story] of Object.entries(STORIES)) await t.step(name, () => story(app));
}

const callIn = (app, worktree) => app.agentCalls().findLast(({ cwd }) => cwd === worktree);
const optionOf = ({ args }, flag) => args[args.indexOf(flag) + 1];

/** The port that each run of the project's `setup`, `check` or `teardown` had, since the upgrade. */
function portsGiven(app, hook, task) {
  const lines = Deno.readTextFileSync(`${app.scratch}/log`).split("\n");
  return lines.filter((line) => line.startsWith(`${hook} ${task.id} `))
    .map((line) => line.split(" ")[2]);
}

async function finish(task, action, body) {
  await task.act(action, body);
  return await task.reaches("done");
}

function landed(task) {
  return until(`task ${task.id} to land`, async () => {
    const now = await task.get();
    assert.equal(now.land_failure, null);
    return now.landed_sha && !now.landing && now;
  });
}

const STORIES = {
  async "a loop goes on from the item that it was at"(app) {
    const task = app.taskNamed("Running");
    await task.reaches("done");
    assert.equal(task.read("items.txt"), "one\ntwo\nthree\n");
    assert.deepEqual(portsGiven(app, "setup", task), [], "its worktree was ready");
  },

  async "a question is asked again, and answered"(app) {
    const task = app.taskNamed("Asking");
    await task.reaches("awaiting_input");
    await finish(task, "answer", { answers: { "Which colour?": "red" } });
    assert.match((await task.steps()).at(-1).result_summary, /red/);
  },

  async "tasks that had no worktree, or half of one, get one"(app) {
    await app.taskNamed("Paused").act("resume");
    const files = { "Half made": "half.txt", Queued: "queued.txt", Paused: "paused.txt" };
    for (const [title, file] of Object.entries(files)) {
      const task = app.taskNamed(title);
      await task.reaches("done");
      assert.equal(task.read(file), `${task.id}\n`);
      assert.match(task.read("README.md"), /^# /);
    }
    assert.equal(portsGiven(app, "setup", app.taskNamed("Queued")).length, 1);
  },

  async "a gate opens on the same port and results"(app) {
    for (const task of [app.taskNamed("At a gate"), app.taskNamed("From a chat")]) {
      const { worktree_path } = await finish(task, "approve");
      const ports = Deno.readTextFileSync(`${worktree_path}/port.txt`);
      assert.match(ports, /^(\d+)\n\1 remembered\n$/);
      assert.deepEqual(portsGiven(app, "setup", task), []);
    }
  },

  async "a blocked task and a blocked lane are retried, and the lanes join"(app) {
    await finish(app.taskNamed("Blocked"), "retry");
    await finish(app.taskNamed("Split — stuck"), "retry");
    const parent = app.taskNamed("Split");
    await parent.reaches("done");
    assert.equal(parent.read("left.txt") + parent.read("right.txt"), "left.txt\nright.txt\n");
  },

  async "a follow-up goes on from its gate, with its fields"(app) {
    const task = app.taskNamed("Follow-up at a gate");
    await finish(task, "approve");
    assert.equal(task.read("finished.txt"), "warm\n");
    assert.equal(task.read("polished.txt"), "polished.txt\n");
  },

  async "a repair, the revision under it and the follow-up under that each end"(app) {
    const task = app.taskNamed("Revision under repair");
    await task.reaches("blocked");
    assert.ok(!exists(`${task.worktree}/broken.txt`));
    await task.act("retry");
    await task.reaches("awaiting_gate");
    assert.match(callIn(app, task.worktree).prompt, /Shorter\./);
    await finish(task, "approve");
    assert.equal(task.read("finished.txt"), "plain\n");
  },

  async "a revision, a repair and a follow-up that waited run as they were asked"(app) {
    const revised = app.taskNamed("Revision queued");
    await revised.reaches("done");
    assert.match(callIn(app, revised.worktree).prompt, /Once more\./);
    assert.equal(optionOf(callIn(app, revised.worktree), "--model"), "opus");
    assert.equal(revised.read("revised.txt"), "revised\n");

    const repaired = app.taskNamed("Repair queued");
    await repaired.blocks("nonzero_exit");
    assert.equal(optionOf(callIn(app, repaired.worktree), "--model"), "opus");
    assert.equal(repaired.read("note.txt"), "unsaved\n");
    await finish(repaired, "retry");

    const aborted = app.taskNamed("Follow-up queued");
    await aborted.reaches("aborted");
    assert.equal(aborted.read("more.txt"), "more\n");
  },

  async "a second follow-up is not taken for the first"(app) {
    const task = app.taskNamed("Followed up");
    await task.act("follow_up", { workflow: "polish", fields: { tone: "again" } });
    await task.reaches("awaiting_gate");
    await finish(task, "approve");
    assert.equal(task.read("finished.txt"), "dry\nagain\n");
  },

  async "landings end in their order, each as it was asked"(app) {
    const first = await landed(app.taskNamed("Landing"));
    const behind = app.taskNamed("Landing queued");
    const { landed_sha } = await landed(behind);
    await until("it to be archived", async () => (await behind.get()).state === "archived");
    assert.equal(app.git(["rev-parse", "main"]), landed_sha);
    assert.equal(app.git(["rev-parse", "main^1"]), first.landed_sha);
    assert.equal(app.git(["log", "-1", "--format=%s", "main"]), "Merge the one behind");
    assert.equal(app.git(["log", "-1", "--format=%P", "main^1"]).split(" ").length, 1);

    const failed = app.taskNamed("Not landed");
    await failed.act("land", { resolve: true });
    await landed(failed);
    assert.equal(app.git(["show", "main:shared.txt"]), "16\n18\n17");
  },

  async "chats resume their sessions in their worktrees"(app) {
    for (const title of ["Free", "Asking", "On a task"]) {
      const chat = app.chatNamed(title);
      const before = await chat.turns();
      const turn = await chat.say("[note]");
      assert.deepEqual([turn.state, turn.seq], ["done", before.length + 1]);
      const worktree = (await chat.get()).worktree_path ?? app.taskNamed("Talked over").worktree;
      assert.equal(optionOf(callIn(app, worktree), "--resume"), "scripted");
    }
    const { worktree_path } = await app.chatNamed("Free").get();
    assert.equal(Deno.readTextFileSync(`${worktree_path}/note.txt`), "unsaved\nunsaved\n");

    const task = app.taskNamed("Talked over");
    await app.refused(409, "POST", `${task.path}/retry`);
    await app.chatNamed("On a task").act("close");
    await finish(task, "retry");
  },

  async "subagents report, and one is archived when its result is taken"(app) {
    const subagent = app.chatNamed("Subagent");
    await app.ok("POST", `/v1/subagents/${subagent.id}/send`, { message: "[commit]" });
    const items = await until("the report", async () => {
      const { items, pending } = await app.ok("GET", INBOX);
      return pending === 0 && items.at(-1).chat_id === subagent.id && items;
    });
    assert.equal(app.git(["show", `${items.at(-1).branch}:agent.txt`]), "agent.txt\nagent.txt");
    await app.ok("POST", "/v1/inbox/ack", { ids: items.map(({ id }) => id) });
    const both = await app.chatNamed("Two repositories").reaches("archived");
    assert.equal(app.git(["show", `${both.branch}:both.txt`], `${app.root}/library`), "both.txt");
  },

  async "a trigger remembers its keys, and lets a waiting event through"(app) {
    const event = JSON.stringify({ id: "a", level: "high" });
    const digest = createHmac("sha256", ALERTS_SECRET).update(event).digest("hex");
    const { outcome } = await app.ok("POST", "/v1/triggers/alerts/events", event, {
      "x-hub-signature-256": `sha256=${digest}`,
    });
    const ledger = async () => (await app.ok("GET", "/v1/triggers/alerts/deliveries")).deliveries;
    assert.equal(outcome, "deduped");

    await finish(app.taskNamed("Alert a"), "resume");
    const fired = await until(
      "the waiting event",
      async () => (await ledger()).find((row) => row.event_id === "c" && row.task_id),
    );
    assert.equal((await finish(app.task(fired.task_id), "resume")).title, "Alert c");
  },

  async "no id of something deleted is given again"(app) {
    const newest = (rows) => Math.max(...rows.map(({ id }) => id));
    await app.refused(404, "GET", `/v1/tasks/${newest(app.oldTasks) + 1}`);
    const chat = await app.ok("POST", "/v1/chats", { project_id: 1, title: "New" });
    assert.equal(chat.id, newest(app.oldChats) + 2);
  },

  async "everything is archived and deleted, and leaves no worktree"(app) {
    const gated = app.taskNamed("At a gate");
    const [port] = gated.read("port.txt").split("\n");
    for (const { id, state } of (await app.ok("GET", "/v1/chats")).chats) {
      if (state === "idle") await app.ok("POST", `/v1/chats/${id}/archive`, { force: true });
    }
    for (const { id } of await app.ok("GET", "/v1/tasks")) {
      await app.task(id).act("archive", { force: true });
    }
    assert.deepEqual(portsGiven(app, "teardown", gated), [port]);
    assert.deepEqual(namesIn(`${app.dataDir}/worktrees`), []);
    for (const name of ["repo", "library", "manual"]) {
      assert.equal(app.git(["worktree", "list"], `${app.root}/${name}`).split("\n").length, 1);
    }

    await app.ok("DELETE", app.taskNamed("Archived").path);
    await app.ok("DELETE", app.chatNamed("Free").path);
    for (const { id } of await app.ok("GET", "/v1/projects")) {
      await app.ok("DELETE", `/v1/projects/${id}`);
    }
    assert.deepEqual(namesIn(`${app.dataDir}/transcripts`), []);
    assert.doesNotMatch(app.log(), /level=ERROR/);
  },
};
