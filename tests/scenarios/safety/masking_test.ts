import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { filesHolding } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, gate, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { ONCE } from "../lifecycle/support.ts";

/** Every secret here has this in it. */
const MARK = "Zq7hush";
const SECRET = `${MARK}"4\\81`;
const env = { API_TOKEN: SECRET };

/** Worktrees are the work itself, and `environments/` is where secrets belong. */
function leaks(app, text = MARK) {
  return filesHolding(text, app.dataDir).filter((name) => !/^(worktrees|environments)/.test(name));
}

async function backupOf(app) {
  const path = `${app.root}/backup.tar.gz`;
  await app.json(["daemon", "backup", path]);
  return gunzipSync(Deno.readFileSync(path)).toString("latin1");
}

Deno.test("what a command prints is masked, whichever way the secret reached it", async () => {
  await using app = await startApp({
    env: { ...env, DATABASE_URL: `postgres://app:${MARK}-db@localhost/app` },
    config: { environment: { set: { SET_KEY: `${MARK}-set` } } },
    files: { ".gitignore": ".env*\n", ".worktreeinclude": "api/.env.test\n", "api/a": "" },
  });
  writeFile(
    `${app.repo}/api/.env.test`,
    `\ufeffexport FILE_SECRET="${MARK}-file"\r\nPORT=3000\r\n`,
  );
  const run = [
    waitFor("watched"),
    "printenv API_TOKEN DATABASE_URL SET_KEY; cat api/.env.test >&2",
    `printf ${MARK.slice(0, 3)}; vincent status "using $API_TOKEN" > /dev/null`,
    `echo ${MARK.slice(3)}-set; printenv STEP_KEY; exit 1`,
  ].join("\n");
  const task = await app.addTask({
    steps: [command("show", run, { ...ONCE, env: { STEP_KEY: "from-the-step" } })],
  });
  await task.runs("show");
  const following = app.spawn(["task", "transcript", task.id, "--follow"]);
  await until("the follower to start", () => following.stdout);
  release(app, "watched");
  const { block_detail } = await task.blocks("nonzero_exit");

  for (const name of ["API_TOKEN", "SET_KEY", "FILE_SECRET", "STEP_KEY"]) {
    assert.ok(block_detail.includes(`[masked ${name}]`), block_detail);
  }
  assert.match(block_detail, /postgres:\/\/app:\[masked DATABASE_URL\]@localhost\/app/);
  assert.match(block_detail, /PORT=3000/);
  const shown = async () => (await task.steps()).find((run) => run.step_id === "show");
  assert.equal((await shown()).status_message, "using [masked API_TOKEN]");
  const { stdout } = await following.exited;
  assert.ok(stdout.includes("[masked API_TOKEN]") && !stdout.includes(MARK), stdout);
  assert.deepEqual(leaks(app), []);
});

Deno.test("an agent's words, its credential and its retry prompt are masked", async () => {
  await using app = await startApp({ env, agent: [{ say: `It is ${SECRET}.` }] });
  const check = "printenv API_TOKEN; false";
  const task = await app.addTask({ steps: [agent("work", "Go.", { check, max_retries: 1 })] });
  await task.blocks("check_failed");
  const [first] = await task.steps();
  assert.equal(first.result_summary, "It is [masked API_TOKEN].");
  const said = (await task.transcript(first.id)).find(({ type }) => type === "agent.output");
  assert.equal(said.text, "It is [masked API_TOKEN].");
  assert.match(app.agentCalls()[1].prompt, /---\n\[masked API_TOKEN\]\n<\/previous/);
  assert.equal(app.agentCalls()[1].env.API_TOKEN, SECRET);
  assert.equal((await (await startChat(app)).say("Which?")).state, "done");
  assert.deepEqual(leaks(app), []);

  const printer = { protocol: "text", command: ["printenv", "VINCENT_RUN"] };
  await app.ok("PATCH", "/v1/config", { agents: { printer } });
  const own = await app.addTask({ steps: [agent("work", "Go.", { agent: "printer" })] });
  await own.reaches("done");
  assert.equal((await own.steps())[0].result_summary, "[masked VINCENT_RUN]");
});

Deno.test("a question is shown masked, and answered in the agent's own words", async () => {
  const question = { question: `Use ${SECRET}?`, options: [{ label: SECRET }, { label: "No" }] };
  await using app = await startApp({ env, agent: [{ questions: [question] }] });
  const task = await app.addTask({
    steps: [
      agent("ask", "Go."),
      command("keep", 'printf %s "{{.Steps.ask.Result}}" > "$SCRATCH/reply"'),
    ],
  });
  const { pending_input: { questions: [shown] } } = await task.reaches("awaiting_input");
  assert.equal(shown.text, "Use [masked API_TOKEN]?");
  await task.act("answer", { answers: { [shown.text]: shown.options[0] } });
  await task.reaches("done");
  const reply = Deno.readTextFileSync(`${app.scratch}/reply`);
  assert.ok(reply.includes(JSON.stringify({ [question.question]: SECRET })), reply);
  assert.deepEqual(leaks(app), []);
});

Deno.test("later steps read a result with its secret, after a restart too", async () => {
  await using app = await startApp({ env });
  const save = 'printf "%s\\n" "{{.Loop.Item}}" >> "$SCRATCH/seen"';
  const task = await app.addTask({
    steps: [
      command("get", 'printf "key=%s\\r\\n" "$API_TOKEN"'),
      command("quote", "echo '[masked API_TOKEN]'"),
      gate("look", "It is {{.Steps.get.Result}}"),
      {
        id: "each",
        type: "loop",
        for_each: ["{{.Steps.get.Result}}", "{{.Steps.quote.Result}}"],
        steps: [command("save", `${save}; test -e "$SCRATCH/fixed"`, ONCE)],
      },
    ],
  });
  await task.reaches("awaiting_gate");
  await app.crashAndRestart();
  await task.act("approve");
  await task.blocks("nonzero_exit");
  release(app, "fixed");
  await task.act("retry");
  await task.reaches("done");

  assert.equal(
    Deno.readTextFileSync(`${app.scratch}/seen`),
    `key=${SECRET}\nkey=${SECRET}\n[masked API_TOKEN]\n`,
  );
  assert.deepEqual(leaks(app), []);
  assert.ok(!(await backupOf(app)).includes(MARK));
  await task.act("archive");
  assert.deepEqual(filesHolding(MARK, app.dataDir), []);
});

Deno.test("what is deleted is gone from the database's files and from later backups", async () => {
  await using app = await startApp({ env: { PLAIN: "never-masked" } });
  const run = 'echo "$PLAIN"; vincent status "$PLAIN"; false';
  const task = await app.addTask({ steps: [command("show", run, ONCE)] });
  await task.blocks("nonzero_exit");
  await task.act("cancel");
  await task.act("archive");
  const chat = await startChat(app);
  await chat.say("said-in-a-chat");
  await chat.act("archive");

  for (const [{ path }, text] of [[task, "never-masked"], [chat, "said-in-a-chat"]]) {
    assert.notDeepEqual(leaks(app, text), []);
    await app.ok("DELETE", path);
    assert.deepEqual(filesHolding(text, app.dataDir), []);
  }
  assert.doesNotMatch(await backupOf(app), /never-masked|said-in-a-chat/);
});

Deno.test("a deletion also erases what an earlier release left in unused space", async () => {
  await using app = await startApp();
  await app.stop();
  {
    using db = new DatabaseSync(`${app.dataDir}/vincent.db`);
    db.exec("PRAGMA secure_delete = OFF");
    db.prepare("INSERT INTO notes VALUES ('old', ?)").run("left-behind ".repeat(50_000));
    db.exec("DELETE FROM notes WHERE key = 'old'");
  }
  await app.start();
  assert.ok(!(await backupOf(app)).includes("left-behind"));
  await app.ok("DELETE", `/v1/projects/${app.project.id}`);
  await app.crash();
  assert.deepEqual(leaks(app, "left-behind"), ["vincent.db"]);
  await app.start();
  await until("the erasure", () => leaks(app, "left-behind").length === 0);
});
