// One task's pull request from its opening to its merge. Each check goes on from the last.
import assert from "node:assert/strict";
import { REPO } from "../../../kit/github.ts";
import { day, reasonOf } from "./support.ts";

const run = (id) => `https://github.com/${REPO}/actions/runs/${id}/job/1`;
const refusal = (app, task, action, body) =>
  reasonOf(app, "POST", `${task.path}/github/pull/${action}`, body);
const numberOf = async (task) => (await task.get()).github_pull.number;

export const pullChecks = {
  async "opening pushes first, and falls back on the compare URL"(app, task) {
    const { github } = app;
    assert.equal(await refusal(app, task, "close"), "pull_not_linked");
    await app.refused(400, "POST", `${task.path}/github/pull/create`, { title: " " });

    github.failNext("create", 403, "Resource not accessible by personal access token");
    const half = await task.act("github/pull/create", { title: "Fix it" });
    assert.deepEqual([half.created, half.pushed, half.reason], [false, true, "no_write_scope"]);
    const form = "compare/main...fix/a%23b?body=Why&expand=1&title=Fix+it";
    assert.equal(half.compare_url, `https://github.com/${REPO}/${form}`);
    assert.equal(github.git(["rev-parse", "fix/a#b"]), app.git(["rev-parse", "fix/a#b"]));

    github.failNext("pull", 502, "Bad gateway");
    const opened = await task.act("github/pull/create", { title: "Fix it", draft: true });
    const { head, base, draft } = github.item(opened.pull.number);
    assert.deepEqual([head, base, draft], ["fix/a#b", "main", true]);
    assert.equal(opened.task.github_pull.source, "human");
    assert.equal(await refusal(app, task, "create", { title: "Again" }), "pull_already_linked");

    await app.ok("DELETE", `${task.path}/github/pull`);
    assert.equal((await task.act("github/pull/create", { title: "Again" })).reason, "pull_exists");
    for (const number of [999, github.openIssue()]) {
      const { message } = await app.refused(409, "POST", `${task.path}/github/pull`, { number });
      assert.equal(message, `${REPO} has no pull request #${number}`);
    }
    await task.act("github/pull", { number: opened.pull.number });
  },

  async "checks come in one vocabulary and order, and only a failed run is rerun"(app, task) {
    const { github } = app;
    const done = (name, conclusion, details_url) => ({
      name,
      status: "completed",
      conclusion,
      details_url,
    });
    const elsewhere = "https://ci.example/actions/runs/9";
    github.edit(await numberOf(task), {
      checks: [
        { ...done("build", "success", run(7)), started_at: day(1), completed_at: day(2) },
        done("test", "startup_failure", run(8)),
        done("audit", null, elsewhere),
        done("", "failure"),
        { name: "lint", status: "waiting" },
      ],
      statuses: [{ context: "deploy", state: "pending" }, { context: "cla", state: "error" }],
    });
    const checks = await app.ok("GET", `${task.path}/github/pull/checks`);
    assert.deepEqual([checks.state, checks.ref], ["failure", app.git(["rev-parse", "fix/a#b"])]);
    assert.deepEqual(checks.runs, [
      { name: "deploy", state: "in_progress" },
      { name: "lint", state: "queued" },
      { name: "cla", state: "failure" },
      { name: "test", state: "failure", url: run(8), run_id: 8 },
      { name: "audit", state: "neutral", url: elsewhere },
      {
        name: "build",
        state: "success",
        url: run(7),
        run_id: 7,
        started_at: day(1),
        completed_at: day(2),
      },
    ]);
    assert.equal(await refusal(app, task, "checks/rerun", { run_id: 7 }), "bad_request");
    const refused = await app.cli(["github", "pr", "rerun", "--task", task.id, "--run-id", 7]);
    assert.match(refused.stderr, /vincent github pr checks --task ID/);
    await task.act("github/pull/checks/rerun", { run_id: 8 });
    assert.deepEqual(github.callsOf("rerun").map(({ id }) => id), ["8"]);

    github.failNext("pull", 401, "Bad credentials");
    const { reason, runs } = await app.ok("GET", `${task.path}/github/pull/checks`);
    assert.deepEqual([reason, runs], ["unauthorized", []]);
  },

  async "it is commented on, closed and reopened"(app, task) {
    const item = app.github.item(await numberOf(task));
    const { url } = await task.act("github/pull/comment", { body: "--repo x\n@file" });
    assert.equal(url, `${app.github.urlOf(item)}#issuecomment-1`);
    assert.deepEqual(item.comments, ["--repo x\n@file"]);
    app.github.failNext("pull", 502, "Bad gateway", { skip: 1 });
    assert.deepEqual([(await task.act("github/pull/close")).state, item.state], [
      "closed",
      "closed",
    ]);
    assert.equal(await refusal(app, task, "ready"), "bad_request");
    assert.deepEqual([(await task.act("github/pull/reopen")).state, item.state], ["open", "open"]);
  },

  async "a draft is marked ready, once"(app, task) {
    const { github } = app;
    const number = await numberOf(task);
    github.readOnly = true;
    assert.equal(await refusal(app, task, "ready"), "no_write_scope");
    github.readOnly = false;
    const { stdout } = await app.cli(["github", "pr", "ready", "--task", task.id]);
    assert.deepEqual([stdout, github.item(number).draft], [`${REPO}#${number} is open\n`, false]);
    assert.equal((await task.act("github/pull/ready")).draft, false);
    assert.equal(github.callsOf("ready").length, 2);
  },

  async "a merge sends nothing while a reason stands, and is pinned to the head"(app, task) {
    const { github } = app;
    const number = await numberOf(task);
    const sha = app.git(["rev-parse", "fix/a#b"]);
    const request = { method: "squash", head_sha: sha.toUpperCase() };
    await app.refused(400, "POST", `${task.path}/github/pull/merge`, { head_sha: sha });
    const short = { ...request, head_sha: sha.slice(0, 7) };
    const { details, hint } = await app.refused(
      409,
      "POST",
      `${task.path}/github/pull/merge`,
      short,
    );
    assert.deepEqual([details.reason, hint], ["head_changed", "Give the whole SHA."]);
    for (
      const [change, reason] of [
        [{ state: "closed", sha: "b".repeat(40), mergeState: "behind" }, "not_mergeable"],
        [{ state: "open" }, "head_changed"],
        [{ sha: undefined }, "branch_behind"],
        [{ mergeState: "blocked", draft: false }, "checks_running"],
        [{ checks: [], statuses: [] }, "not_mergeable"],
        [{ mergeState: "dirty" }, "not_mergeable"],
        [{ mergeState: "clean", draft: true }, "not_mergeable"],
      ]
    ) {
      github.edit(number, change);
      assert.equal(await refusal(app, task, "merge", request), reason, JSON.stringify(change));
    }
    assert.deepEqual(github.callsOf("merge"), []);

    // As for a fine-grained token, from here on.
    github.forbidden = ["checks"];
    github.edit(number, { mergeState: "unstable", draft: false });
    assert.equal(await refusal(app, task, "merge", request), "checks_running");
    const { stdout } = await app.cli(["github", "pr", "checks", "--task", task.id]);
    assert.match(stdout, /: in_progress\nThe token may not read every check/);

    github.edit(number, { statuses: [{ context: "optional", state: "failure" }] });
    github.failNext("merge", 409, "Head branch was modified. Review and try the merge again.");
    assert.equal(await refusal(app, task, "merge", request), "head_changed");
    github.failNext("merge", 405, "Pull Request is not mergeable");
    assert.equal(await refusal(app, task, "merge", request), "not_mergeable");
    const pull = await task.act("github/pull/merge", request);
    assert.deepEqual([pull.state, pull.merged, github.item(number).method], [
      "closed",
      true,
      "squash",
    ]);
    const { args, body } = github.callsOf("merge").at(-1);
    if (body) assert.deepEqual(body, { merge_method: "squash", sha });
    else assert.deepEqual(args.slice(3), ["--squash", "--match-head-commit", sha, "--repo", REPO]);
    assert.equal(await refusal(app, task, "reopen"), "bad_request");
  },
};
