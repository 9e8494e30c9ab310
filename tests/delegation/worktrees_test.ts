import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { launch } from "../kit/program.ts";
import { commitFile, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import * as kit from "./support.ts";

const { nextReport, output, reaches, run, runBody, send, show } = kit;
const commit = (text) => commitFile("export.csv", text);

Deno.test("plan, implement and peer review", async () => {
  const review = "git status >/dev/null; cat export.csv >> $SCRATCH/reviewed";
  await using app = await startApp({
    agent: [
      { when: "Plan the export", say: "1. Write export.csv" },
      { when: "Follow", run: `${waitFor("go")}; ${commit("draft")}`, say: "Committed." },
      { when: "Review this", run: review, say: "verdict: changes requested\nexport.csv:1" },
      { when: "changes requested", run: commit("final"), say: "Corrected." },
      { when: "Review again", run: review, say: "verdict: approve" },
      { when: "Meddle", run: "touch notes && git add notes", say: "verdict: approve" },
    ],
  });
  const archive = ({ id }) => `/v1/chats/${id}/archive`;

  const planner = await run(app, "Plan the export");
  const content = (await nextReport(app)).result;
  const scratch = `/v1/projects/${app.project.id}/scratch/plan.md`;
  const { path } = await app.ok("PUT", scratch, { content, if_version: "new" });
  const author = await run(app, `Follow ${path}`);
  const reviewer = await app.json(
    ["run", "claude", "--title", "Review", "--peer", author.id, "Review this"],
  );

  assert.deepEqual([reviewer.branch, reviewer.worktrees], [author.branch, author.worktrees]);
  assert.equal(reviewer.queued_messages, 1);
  await app.refused(409, "POST", `/v1/chats/${reviewer.id}/send`, { message: "Jump the queue" });
  release(app, "go");
  assert.equal((await nextReport(app)).result, "Committed.");
  await send(app, author, (await nextReport(app)).result);
  await send(app, reviewer, "Review again");
  assert.equal((await nextReport(app)).result, "Corrected.");
  const verdict = await nextReport(app);
  assert.deepEqual([verdict.status, verdict.result], ["completed", "verdict: approve"]);
  assert.equal(Deno.readTextFileSync(`${app.scratch}/reviewed`), "draft\nfinal\n");
  assert.equal(app.agentCalls().at(-1).env.VINCENT_SUBAGENT, "peer");

  await send(app, reviewer, "Meddle");
  const meddled = await nextReport(app);
  assert.deepEqual([meddled.reason, meddled.dirty], ["peer_changed_git", true]);

  const handoff = (status, { id }) =>
    app.refused(status, "POST", `/v1/chats/${id}/handoff`, { title: "Finish" });
  assert.equal((await app.refused(409, "POST", `${archive(author)}?force=true`)).code, "peer_open");
  assert.equal((await handoff(409, author)).code, "peer_open");
  await handoff(409, reviewer);
  await app.ok("POST", archive(reviewer));
  await app.ok("DELETE", `/v1/chats/${reviewer.id}?delete_branch=true`);
  assert.ok(exists(`${author.worktree_path}/notes`));
  await app.ok("POST", `${archive(author)}?force=true`);
  await app.ok("POST", archive(planner));
  assert.deepEqual([...Deno.readDirSync(`${app.dataDir}/worktrees`)], []);
  assert.equal(app.git(["show", `${author.branch}:export.csv`]), "final");
});

Deno.test("a subagent in several repositories", async (t) => {
  await using app = await startApp({
    agent: [
      { when: "Write", run: `(cd repo && ${commit("a")}); touch lib/draft` },
      { when: "Tidy", run: "rm lib/draft" },
      {},
    ],
  });
  const lib = app.makeRepo("lib");
  const { id: libId } = await app.ok("POST", "/v1/projects", { path: lib });
  const args = ["--title", "Span both", "--with", "lib", "--archive-on-completion", "Write"];
  const chat = await app.json(["run", "claude", ...args]);
  const directory = chat.worktree_path;

  await t.step("has a worktree of each, on one branch name", async () => {
    const { worktrees, dirty } = await nextReport(app);
    assert.deepEqual(worktrees.map(({ path }) => path), [`${directory}/repo`, `${directory}/lib`]);
    assert.equal(app.git(["branch", "--show-current"], `${directory}/lib`), chat.branch);
    assert.equal(app.git(["show", `${chat.branch}:export.csv`]), "a");
    assert.ok(dirty);
  });

  await t.step("stays whole while any of them is dirty", async () => {
    await until("the archive to be given up", () => app.log().includes("stays open"));
    const error = await app.refused(409, "POST", `/v1/chats/${chat.id}/archive`);
    assert.equal(error.details.reason, "worktree_dirty");
    await app.refused(409, "POST", `/v1/chats/${chat.id}/handoff`, { title: "Finish" });
    await app.refused(409, "DELETE", `/v1/projects/${libId}?force=true`);
    await output(app, ["gc"]);
    assert.equal((await show(app, chat)).chat.state, "idle");
    assert.ok(exists(`${directory}/repo/export.csv`) && exists(`${directory}/lib/draft`));
  });

  await t.step("or holds a file outside them all", async () => {
    Deno.writeTextFileSync(`${directory}/notes.md`, "");
    const error = await app.refused(409, "POST", `/v1/chats/${chat.id}/archive`);
    assert.match(error.message, /in no repository: .*notes\.md/);
    Deno.removeSync(`${directory}/notes.md`);
  });

  await t.step("is archived on completion, keeping its branches", async () => {
    await send(app, chat, "Tidy");
    await nextReport(app);
    await reaches(app, chat, "archived");
    assert.ok(!exists(directory));
    for (const repo of [app.repo, lib]) {
      assert.equal(app.git(["branch", "--list", chat.branch], repo).trim(), chat.branch);
    }
  });

  await t.step("sets up, fixes and tears down each, and says that a branch is kept", async () => {
    for (const repo of [app.repo, lib]) {
      const note = (what) => `${what}: echo ${what} $VINCENT_PROJECT_NAME >> $SCRATCH/log\n`;
      writeFile(`${repo}/.vincent/project.yaml`, note("setup") + note("teardown"));
    }
    const both = await run(app, "Look", { title: "Correct lib", with_projects: [libId] });
    await nextReport(app);
    assert.match(await output(app, ["peek", both.id]), /^Done\.$/m);
    const inLib = both.worktrees[1].path;
    app.commit({ "fix.txt": "fixed" }, inLib);

    Deno.removeSync(inLib, { recursive: true });
    await send(app, both, "Look");
    const [, fix] = /is gone\.\nPut it back with: (.*)/.exec((await nextReport(app)).result);
    await launch(["sh", "-c", fix], { env: app.env }).exited;
    assert.ok(exists(`${inLib}/fix.txt`));

    const { branch_outcome } = await app.ok("POST", `/v1/chats/${both.id}/archive`);
    assert.equal(branch_outcome.result, "has_commits");
    assert.equal(
      Deno.readTextFileSync(`${app.scratch}/log`),
      "setup repo\nsetup lib\nteardown repo\nteardown lib\n",
    );
    app.git(["branch", "-D", both.branch], lib);
  });

  await t.step("leaves nothing behind when one repository refuses the branch", async () => {
    app.git(["branch", "-m", chat.branch, "vincent"], lib);
    const body = runBody(app, "Write", { with_projects: [libId] });
    const { status, body: answer } = await app.api("POST", "/v1/subagents", body);
    assert.ok(
      status === 400 && /existing "vincent"/.test(answer.error.message),
      JSON.stringify(answer),
    );
    assert.deepEqual([...Deno.readDirSync(`${app.dataDir}/worktrees`)], []);
    assert.equal(app.git(["branch", "--list", "*do-the-work"]), "");
    assert.deepEqual((await app.ok("GET", "/v1/chats")).chats, []);
  });
});
