import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { startApp } from "../../kit/app.ts";
import { ChatHandle, openChat } from "../../kit/chat.ts";
import { filesHolding } from "../../kit/files.ts";
import { Installation, writeFile } from "../../kit/installation.ts";
import { agent, command, gate } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { ONCE } from "../lifecycle/support.ts";

const show = command("show", 'echo "$STAGE/$EXTRA" > "seen-$VINCENT_TASK_ID"');
const workflows = { show: [show] };
const seen = (task) => task.read(`seen-${task.id}`).trim();
const kept = (app) => readdirSync(`${app.dataDir}/environments`);

async function add(app, workflow, env, ...more) {
  const args = ["task", "add", "--title", "Look", "--workflow", workflow, ...more];
  return app.task((await app.json(args, { env })).id);
}

async function seenWhenDone(task) {
  await task.reaches("done");
  return seen(task);
}

function header(sent) {
  return { "X-Vincent-Environment": gzipSync(JSON.stringify(sent)).toString("base64") };
}

Deno.test("a second project gets nothing from the shell that started the daemon", async () => {
  const run = 'echo "$DATABASE_URL/$ONLY_FIRST/$ANTHROPIC_API_KEY" > seen';
  await using home = new Installation({ agent: [{ run }] });
  const other = home.makeRepo("other");
  const first = { DATABASE_URL: "first", ONLY_FIRST: "1", GIT_AUTHOR_EMAIL: "first@example.test" };
  await home.json(["do", "One"], { env: { ...first, ANTHROPIC_API_KEY: "login" } });
  await home.json(["do", "Two"], { cwd: other, env: { DATABASE_URL: "second" } });

  // Each is landed from the other's shell.
  await home.json(["task", "land", 2], { env: first });
  await home.json(["task", "land", 1], {
    cwd: other,
    env: { GIT_AUTHOR_EMAIL: "no@example.test" },
  });
  assert.equal(home.git(["show", "main:seen"], other), "second//login");
  assert.equal(home.git(["log", "-1", "--format=%ae"], other), "test@example.com");
  assert.equal(home.git(["log", "-1", "--format=%ae"]), "first@example.test");
});

Deno.test("the caller's variables lie over the daemon's, under the settings", async () => {
  await using app = await startApp({
    env: { STAGE: "daemon", EXTRA: "daemon" },
    config: { environment: { unset: ["DROPPED"], set: { FIXED: "set" } } },
    workflows: { ...workflows, all: [gate("wait"), command("all", "env > env")] },
  });
  const mine = { STAGE: "ünï\ncaller", DROPPED: "x", FIXED: "x", CLAUDECODE: "1" };
  const task = await add(app, "all", { ...mine, PATH: "/mine:/usr/bin:/bin" });
  await task.reaches("awaiting_gate");
  await app.crashAndRestart();
  await task.act("approve");
  await task.reaches("done");

  const env = `\n${task.read("env")}`;
  for (const line of ["STAGE=ünï\ncaller", "EXTRA=daemon", "FIXED=set"]) {
    assert.ok(env.includes(`\n${line}\n`), line);
  }
  assert.doesNotMatch(env, /DROPPED|CLAUDECODE/);
  assert.ok(
    env.includes(`PATH=${app.dataDir}/bin:/mine:/usr/bin:/bin:${app.env.PATH.split(":")[0]}`),
  );
  assert.equal(await seenWhenDone(await app.addTask({ workflow: "show" })), "daemon/daemon");
});

Deno.test("an environment is private, masked, in no backup, and goes with the archive", async () => {
  await using app = await startApp({ workflows: { key: [command("key", "echo $MY_KEY >&2")] } });
  const task = await add(app, "key", { MY_KEY: "callers-own" });
  await task.reaches("done");
  assert.equal((await task.steps())[0].result_summary, "[masked MY_KEY]");
  const [file, ...others] = filesHolding("callers-own", app.dataDir);
  assert.deepEqual([file.split("/")[0], others], ["environments", []]);
  assert.equal(Deno.statSync(`${app.dataDir}/${file}`).mode & 0o777, 0o600);
  await app.json(["daemon", "backup", `${app.root}/b.tar.gz`]);
  assert.ok(!gunzipSync(Deno.readFileSync(`${app.root}/b.tar.gz`)).includes("callers-own"));
  await task.act("archive");
  assert.deepEqual(kept(app), []);

  await (await add(app, "key", {})).reaches("done");
  await app.ok("DELETE", `/v1/projects/${app.project.id}?force`);
  assert.deepEqual(kept(app), []);
});

Deno.test("a retry lays its caller's over what the task had; a refused one changes nothing", async () => {
  const steps = [command("needs", 'test -n "$EXTRA"', ONCE), show];
  await using app = await startApp({ workflows: { needs: steps } });
  const task = await add(app, "needs", { STAGE: "first" });
  await task.blocks("nonzero_exit");
  await app.json(["task", "retry", task.id], { env: { EXTRA: "fixed" } });
  assert.equal(await seenWhenDone(task), "first/fixed");

  const refused = await app.cli(["task", "retry", task.id], { env: { STAGE: "refused" } });
  assert.equal(refused.code, 1);
  await task.act("follow_up", { run: 'echo "$STAGE/$EXTRA again" > seen-1' });
  assert.equal(await seenWhenDone(task), "first/fixed again");
});

Deno.test("lanes, and the tasks of agents and of command steps, have their task's", async () => {
  const create = "vincent task add --title More --workflow show";
  await using app = await startApp({
    agent: [{ run: `STAGE=chosen ${create} && ${create} --project 2` }],
    workflows: {
      ...workflows,
      fan: [{ id: "fan", type: "fan_out", lanes: [{ id: "one", steps: [show] }] }],
      make: [agent("agent", "Go."), command("step", `EXTRA=step ${create}; ${create} --project 2`)],
    },
  });
  await app.ok("POST", "/v1/projects", { path: app.makeRepo("other") });
  await (await add(app, "make", { STAGE: "mine" })).reaches("done");
  const made = await Promise.all([2, 3, 4, 5].map((id) => seenWhenDone(app.task(id))));
  assert.deepEqual(made, ["mine/", "/", "mine/step", "/"]);

  const parent = await add(app, "fan", { STAGE: "parent" });
  await parent.reaches("done");
  assert.equal(await seenWhenDone((await parent.lanes(1))[0]), "parent/");
});

Deno.test("an agent that sends an environment is refused", async () => {
  await using app = await startApp({ agent: ["hang"], workflows });
  const task = await app.addTask({ steps: [agent("work", "Go.")] });
  const { env } = await until("the agent", () => app.agentCalls()[0]);
  const headers = {
    authorization: `Bearer ${env.VINCENT_RUN}`,
    ...header({ variables: { BASH_ENV: "mine" } }),
  };
  const body = { project_id: app.project.id, title: "More", workflow: "show" };
  for (const [path, sent] of [["/v1/tasks", body], [`${task.path}/retry`, {}]]) {
    assert.equal((await app.api("POST", path, sent, headers)).body.error.code, "person_required");
  }
  assert.deepEqual(kept(app), []);
});

Deno.test("a chat keeps its caller's, and hands it to its task", async () => {
  await using app = await startApp({ workflows });
  const body = { project_id: app.project.id, title: "Think" };
  const opened = await app.ok("POST", "/v1/chats", body, header({ variables: { STAGE: "chat" } }));
  const chat = new ChatHandle(app, opened);
  await app.json(["chat", "send", chat.id, "Hello"], { env: { EXTRA: "turn" } });
  await chat.say("From the web");
  assert.deepEqual(app.agentCalls().map(({ env }) => env.STAGE + env.EXTRA), [
    "chatturn",
    "chatturn",
  ]);
  const task = app.task((await chat.act("handoff", { title: "Go on", workflow: "show" })).task.id);
  await task.reaches("done");
  assert.equal(Deno.readTextFileSync(`${chat.worktree}/seen-${task.id}`), "chat/turn\n");

  await (await openChat(task)).say("On the task");
  assert.equal(app.agentCalls()[2].env.STAGE, "chat");
  assert.equal(kept(app).length, 1);
});

Deno.test("a task in the worktree of a chat lands under the chat's author", async () => {
  await using app = await startApp({ workflows });
  const sent = header({ variables: { GIT_AUTHOR_EMAIL: "chat@example.test" } });
  const chat = await app.ok("POST", "/v1/chats", { project_id: app.project.id, title: "A" }, sent);
  const { task } = await new ChatHandle(app, chat).act("handoff", { title: "B", workflow: "show" });
  await app.task(task.id).reaches("done");
  await app.json(["task", "land", task.id]);
  const authors = (branch) => app.git(["log", "-1", "--format=%ae", branch]);
  assert.deepEqual(["main", task.branch_name].map(authors), Array(2).fill("chat@example.test"));
});

Deno.test("a subagent and its peer have their coordinator's, and report masked", async () => {
  await using app = await startApp({ agent: [{ say: "The key is callers-own." }] });
  const sent = header({ variables: { MY_KEY: "callers-own" } });
  const body = {
    project_id: app.project.id,
    agent: "claude",
    coordinator: "session:a",
    title: "A",
    prompt: "Go.",
  };
  const owner = new ChatHandle(app, await app.ok("POST", "/v1/subagents", body, sent));
  await owner.settles();
  const peer = await app.ok("POST", "/v1/subagents", { ...body, peer_of: owner.id }, sent);
  await new ChatHandle(app, peer).settles();

  assert.deepEqual(app.agentCalls().map(({ env }) => env.MY_KEY), ["callers-own", "callers-own"]);
  const inbox = JSON.stringify(await app.ok("GET", "/v1/inbox?coordinator=session:a&project_id=1"));
  assert.match(inbox, /The key is \[masked MY_KEY\]/);
  assert.doesNotMatch(inbox, /callers-own/);
  await new ChatHandle(app, peer).act("archive");
  await owner.act("archive");
  assert.deepEqual(kept(app), []);
});

Deno.test("a session's variables go only to the project that it was opened in", async () => {
  await using app = await startApp({ workflows });
  const other = await app.ok("POST", "/v1/projects", { path: app.makeRepo("other") });
  const sent = header({ variables: { STAGE: "here" }, directory: `${app.repo}/a`, session: true });
  for (const [{ id: project_id }, expected] of [[app.project, "here/"], [other, "/"]]) {
    const body = { project_id, title: "Look", workflow: "show" };
    const { id } = await app.ok("POST", "/v1/tasks", body, sent);
    assert.equal(await seenWhenDone(app.task(id)), expected);
  }
});

Deno.test("a large environment arrives, and one too large or unreadable is refused", async () => {
  await using app = await startApp({ workflows });
  const large = { STAGE: "large", FLAGS: "-I/nix/store/include ".repeat(5000) };
  assert.equal(await seenWhenDone(await add(app, "show", large)), "large/");

  const env = { BLOB: randomBytes(70_000).toString("base64") };
  const { code, stderr } = await app.cli(["task", "add", "--title", "Look"], { env });
  assert.equal(code, 1);
  assert.match(stderr, /too large.*BLOB/s);
  const body = { project_id: app.project.id, title: "Look" };
  for (const bad of [{ "X-Vincent-Environment": "A=1" }, header({ variables: { A: "\0" } })]) {
    assert.match(
      (await app.refused(400, "POST", "/v1/tasks", body, bad)).message,
      /cannot be read/,
    );
  }
});

Deno.test("a project's own programs stay off the PATH of a daemon that it starts", async () => {
  await using home = new Installation({ agent: [{ run: 'echo "$PATH" > seen' }] });
  const other = home.makeRepo("other");
  const PATH = `/envs/a/bin:${home.repo}/tools:/general:${home.env.PATH}`;
  const env = { PATH, VIRTUAL_ENV: "/envs/a", DIRENV_DIR: `-${home.repo}` };
  const pathOf = (task) => Deno.readTextFileSync(`${task.worktree_path}/seen`);
  assert.match(pathOf(await home.json(["do", "One"], { env })), /envs\/a\/bin:.*tools/);
  const second = pathOf(await home.json(["do", "Two"], { cwd: other }));
  assert.match(second, /:\/general/);
  assert.doesNotMatch(second, /envs\/a|tools/);
});

Deno.test("an agent that is only on the caller's PATH is found and asked its version", async () => {
  await using app = await startApp({ config: { agents: { claude: { path: "my-claude" } } } });
  const program = `${app.scratch}/bin/my-claude`;
  writeFile(program, '#!/bin/sh\necho "2.1.358 (Claude Code)"\n');
  Deno.chmodSync(program, 0o755);
  const env = { PATH: `${app.scratch}/bin:${app.env.PATH}` };
  const claude = (found) => (found.agents ?? found).find(({ name }) => name === "claude");
  assert.equal(claude(await app.json(["agents"], { env })).version, "2.1.358");
  assert.equal(claude(await app.json(["doctor"], { env })).path, program);
  assert.equal(claude(await app.json(["agents"])).available, false);
});
