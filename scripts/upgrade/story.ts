// Brings a release's installation to hold one of everything. The test finds each by its title.
import { createHmac } from "node:crypto";
import { join } from "node:path";
import { ROOT } from "../deno.ts";
import { hold, PROJECT, TRIGGER, TURNS, WORKFLOWS } from "./files.ts";
import { type Release, until } from "./release.ts";

const SECRET = "not a secret";

export async function fill(app: Release): Promise<void> {
  await install(app);
  await restingTasks(app);
  const broken = await followUps(app);
  await chats(app);
  await subagents(app);
  await alerts(app);
  await landings(app);
  await workUnderWay(app, broken);
}

async function install(app: Release) {
  Object.assign(app.options.env!, { SCRATCH: app.scratch, ALERTS_SECRET: SECRET });
  Deno.mkdirSync(app.scratch);
  const script = join(ROOT, "tests/kit/scripted-claude.js");
  const agent = `'${Deno.execPath()}' run -A --no-config '${script}' '${app.root}/agent'`;
  const probe = `case $1 in --version | --help) exec echo "2.1.358 (Claude Code)" ;; esac`;
  app.write("agent/claude", `#!/bin/sh\n${probe}\nexec ${agent} "$@"\n`);
  app.write("agent/turns.json", JSON.stringify(TURNS));
  app.write("config/triggers/alerts.yaml", JSON.stringify(TRIGGER));
  app.write("repo/.vincent/project.yaml", JSON.stringify(PROJECT));
  await app.shell("chmod +x agent/claude");
  const paths = ["claude", "codex", "cursor", "pi"]
    .map((name) => [name, { path: join(app.root, "agent", name) }]);
  await app.start(WORKFLOWS, {
    agents: Object.fromEntries(paths),
    max_parallel_tasks: 8,
    github: { enabled: false },
    triggers: { enabled: true },
  });
  for (const name of ["repo", "library", "manual"]) {
    await app.shell(`git init -qb main ${name}; cd ${name}; echo "# ${name}" > README.md
      git add -A; git commit -qm "Write the README"`);
    if (name !== "repo") await app.call("POST", "/projects", { path: join(app.root, name) });
  }
}

function write(app: Release, title: string, file: string, state = "done", more = {}) {
  return app.addTask(title, "write", state, { fields: { file }, ...more });
}

function comment(app: Release, task: string, path: string, body: string) {
  return app.call("POST", `${task}/comments`, { path, line: 1, body });
}

async function restingTasks(app: Release) {
  const archived = await app.addTask("Archived", "gated", "awaiting_gate", {
    description: "Naïve «text»,\non two lines.",
    fields: { area: "login" },
  });
  await comment(app, archived, "draft.txt", "Say more.");
  await app.act(archived, "revise", { prompt: "[revise]" }, "awaiting_gate");
  await app.act(archived, "approve", {}, "done");
  await app.act(archived, "archive", {}, "archived");

  await write(app, "Done", "done.txt");
  await comment(app, await app.addTask("At a gate", "gated", "awaiting_gate"), "draft.txt", "Why?");
  await app.addTask("Blocked", "failing", "blocked");
  await app.act(await app.addTask("Aborted", "failing", "blocked"), "cancel", {}, "aborted");
  await write(app, "Paused", "paused.txt", "paused", { paused: true });
  const { id } = await app.call("GET", await app.addTask("Split", "split", "awaiting_children"));
  await app.reaches(`/tasks/${id + 1}`, "done");
  await app.reaches(`/tasks/${id + 2}`, "blocked");
}

/** Gives the task whose revision is blocked. */
async function followUps(app: Release) {
  const atGate = async (title: string, tone: string) => {
    const task = await write(app, title, `${tone}.txt`);
    await app.act(task, "follow_up", { workflow: "polish", fields: { tone } }, "awaiting_gate");
    return task;
  };
  await atGate("Follow-up at a gate", "warm");
  await app.act(await atGate("Followed up", "dry"), "approve", {}, "done");
  const broken = await atGate("Revision under repair", "plain");
  await comment(app, broken, "polished.txt", "Shorter.");
  await app.act(broken, "revise", { prompt: "[break]" }, "blocked");
  return broken;
}

async function startChat(app: Release, title: string, message: string, state = "idle") {
  const { id } = await app.call("POST", "/chats", { project_id: 1, title, agent: "claude" });
  await app.say(`/chats/${id}`, message, state);
  return `/chats/${id}`;
}

async function chats(app: Release) {
  const free = await startChat(app, "Free", "[note]");
  await app.say(free, "[fail]");
  await app.say(free, "[hang]", "running");
  await until("the turn to begin", async () => {
    const response = await app.fetch("GET", `${free}/turns/3/transcript`);
    return (await response.text()).includes("session_id");
  });
  await app.call("POST", `${free}/cancel`, {});
  await app.chatReaches(free, "idle");
  await app.say(free, "[slow chat]", "running");
  await app.isHeld("chat");

  await startChat(app, "Asking", "[ask]", "awaiting_input");
  await app.call("POST", `${await startChat(app, "Archived", "Hello")}/archive`, {});

  const task = await app.addTask("Talked over", "failing", "blocked");
  for (const title of ["Closed", "On a task"]) {
    const chat = `/chats/${(await app.call("POST", `${task}/chat`, { title })).id}`;
    await app.say(chat, "[note]");
    if (title === "Closed") await app.call("POST", `${chat}/close`, {});
  }

  const handedOff = await startChat(app, "Handed off", "[note]");
  const handoff = { title: "From a chat", workflow: "gated" };
  const made = await app.call<{ task: { id: number } }>("POST", `${handedOff}/handoff`, handoff);
  await app.reaches(`/tasks/${made.task.id}`, "awaiting_gate");
}

async function subagents(app: Release) {
  const start = async (title: string, prompt: string, state: string, more = {}) => {
    const body = { project_id: 1, coordinator: "session:default", agent: "claude", title, prompt };
    const { id } = await app.call("POST", "/subagents", { ...body, ...more });
    await app.chatReaches(`/chats/${id}`, state);
    return id;
  };
  const owner = await start("Subagent", "[commit]", "idle");
  await start("Peer", "Review it", "idle", { peer_of: owner });
  await start("Two repositories", "[both]", "idle", {
    with_projects: [2],
    archive_on_completion: true,
  });
  const busy = await start("Busy subagent", "[slow subagent]", "running");
  await app.isHeld("subagent");
  await app.call("POST", `/subagents/${busy}/send`, { message: "[queued]" });
  await app.call("PUT", "/projects/1/scratch/plan.md", { content: "# Plan\n", if_version: "new" });
}

/** One fires as a proposal, one repeats it, one is filtered and one waits for the first. */
async function alerts(app: Release) {
  for (const [id, level] of [["a", "high"], ["a", "high"], ["b", "low"], ["c", "high"]]) {
    const event = { id, level };
    const digest = createHmac("sha256", SECRET).update(JSON.stringify(event)).digest("hex");
    const headers = { "x-hub-signature-256": `sha256=${digest}` };
    await app.call("POST", "/triggers/alerts/events", event, headers);
  }
}

async function landings(app: Release) {
  const landed = await write(app, "Landed", "shared.txt");
  const failed = await write(app, "Not landed", "shared.txt");
  const resolved = await write(app, "Resolved", "shared.txt");
  await app.act(landed, "land", {}, "done");
  await app.act(failed, "land", {}, "done");
  await app.act(resolved, "land", { resolve: true }, "done");
  const gone = await write(app, "Landed and archived", "gone.txt");
  await app.act(gone, "land", { archive: true }, "archived");

  // The younger is first in the queue, so that the order of ids cannot pass for the queue's.
  const behind = await write(app, "Landing queued", "behind.txt");
  await app.call("POST", `${await write(app, "Landing", "slow.txt")}/land`, {});
  await app.isHeld("landing");
  const options = { strategy: "merge", message: "Merge the one behind", archive: true };
  await app.call("POST", `${behind}/land`, options);
}

/** Four tasks take every slot, and will again after a restart, since the rest wait behind them. */
async function workUnderWay(app: Release, broken: string) {
  const last = { priority: -1 };
  const queued = await write(app, "Queued", "queued.txt", "paused", { paused: true, ...last });
  const revised = await app.addTask("Revision queued", "gated", "awaiting_gate", last);
  await app.act(revised, "approve", {}, "done");
  const repaired = await app.addTask("Repair queued", "failing", "blocked", last);
  const aborted = await app.addTask("Follow-up queued", "failing", "blocked", last);
  await app.act(aborted, "cancel", {}, "aborted");

  await app.act(broken, "repair", { prompt: "[repair]" }, "running");
  await app.addTask("Running", "looping", "running");
  await app.addTask("Asking", "asking", "awaiting_input");
  // In a project of its own, since the checkout keeps others from their turn at the repository.
  app.write("manual/.git/info/attributes", "README.md filter=slow\n");
  app.write("manual/.git/slow.sh", `${hold("checkout")}; cat\n`);
  await app.shell(`git -C manual config filter.slow.smudge \\
    'sh "$(git rev-parse --git-common-dir)/slow.sh"'`);
  await write(app, "Half made", "half.txt", "running", { project_id: 3 });
  await Promise.all(["repair", "step", "checkout"].map((name) => app.isHeld(name)));

  await deleteTheNewest(app);
  await app.call("PATCH", "/config", { max_parallel_tasks: 4 });
  await app.act(queued, "resume", {}, "queued");
  await comment(app, revised, "draft.txt", "Once more.");
  await app.act(revised, "revise", { prompt: "[revise]", model: "opus" }, "queued");
  await app.act(repaired, "repair", { prompt: "[note]", model: "opus" }, "queued");
  await app.act(aborted, "follow_up", { run: "echo more > more.txt" }, "queued");
}

/** Leaves the highest id of a task, a run, a chat and a turn in no row. */
async function deleteTheNewest(app: Release) {
  const task = await write(app, "Deleted", "deleted.txt");
  await app.act(task, "archive", {}, "archived");
  await app.call("DELETE", task);
  const chat = await startChat(app, "Deleted", "Hello");
  await app.call("POST", `${chat}/archive`, {});
  await app.call("DELETE", chat);
}
