import assert from "node:assert/strict";
import { exists } from "../../kit/files.ts";
import { REPO, startGitHubApp } from "../../kit/github.ts";
import { writeFile } from "../../kit/installation.ts";
import { command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { pollEvery, reasonOf } from "./suite/support.ts";

// What does not depend on the transport.

Deno.test("GitHub and the repository", async (t) => {
  const config = { github: { poll_interval: "0s" }, delete_remote_branch_on_archive: true };
  await using app = await startGitHubApp({ config, workflows: { idle: [command("a", "true")] } });
  const { github } = app;
  const commitOn = (parent, message) =>
    app.git(["commit-tree", "-p", parent, "-m", message, "main^{tree}"]);
  const publish = (sha, ref) => app.git(["push", "-qf", "origin", `${sha}:${ref}`]);
  const fromPull = (github_pull) => app.addTask({ workflow: "idle", title: "", github_pull });
  const says = async (code, args, options) => {
    const result = await app.cli(["github", ...args], options);
    assert.equal(result.code, code, result.stderr);
    return result.stdout + result.stderr;
  };

  await t.step("a closed gate makes no call", async () => {
    const refusal = () => reasonOf(app, "GET", "/v1/projects/1/github/issues");
    app.git(["remote", "set-url", "origin", `git@work:${REPO}.git`]);
    await app.ok("PATCH", "/v1/config", { github: { enabled: false } });
    assert.equal(await refusal(), "disabled");
    await app.ok("PATCH", "/v1/config", { github: { enabled: true } });
    assert.equal(await refusal(), "not_github");
    assert.match(
      await says(0, ["status"]),
      /^enabled +yes\nrepo +-\nissues +unavailable \(not_github/,
    );
    app.git(["remote", "set-url", "origin", `https://github.com/${REPO}.git`]);
    assert.deepEqual(github.calls, []);
  });

  await t.step("a push is never forced, and needs a branch", async () => {
    const open = (task) => reasonOf(app, "POST", `${task.path}/github/pull/create`, { title: "T" });
    const task = await app.addTask({ workflow: "idle", paused: true });
    assert.equal(await open(task), "branch_name_invalid");
    await task.act("resume");
    const { branch_name } = await task.reaches("done");
    const theirs = commitOn("main", "theirs");
    publish(theirs, `refs/heads/${branch_name}`);
    assert.equal(await open(task), "push_rejected");
    assert.equal(github.git(["rev-parse", branch_name]), theirs);
    Deno.renameSync(github.bare, `${github.bare}.away`);
    assert.equal(await open(task), "push_failed");
    Deno.renameSync(`${github.bare}.away`, github.bare);
    let status = 401;
    await using locked = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      () => new Response(null, { status, headers: { "www-authenticate": "Basic" } }),
    );
    app.git(["config", "protocol.http.allow", "always"]);
    app.git(["config", "remote.origin.pushurl", `http://127.0.0.1:${locked.addr.port}/r.git`]);
    assert.equal(await open(task), "push_no_credential");
    status = 403;
    const denied = await app.refused(409, "POST", `${task.path}/github/pull/create`, {
      title: "T",
    });
    assert.equal(denied.details.reason, "push_no_credential");
    assert.match(denied.hint, /write access/);
    app.git(["config", "--unset", "remote.origin.pushurl"]);
    app.git(["config", "--unset", "protocol.http.allow"]);
    assert.deepEqual(github.calls, []);
  });

  await t.step("a pull request's branch is adopted without loss, and never deleted", async () => {
    const number = github.openPull({ head: "topic", title: "Tidy" });
    const task = await fromPull(number);
    const { title, branch_name, github_pull } = await task.blocks("pull_fetch_failed");
    assert.deepEqual([title, branch_name, github_pull.branch], [`#${number} Tidy`, "topic", true]);
    await app.refused(400, "POST", "/v1/tasks", { project_id: 1, github_pull: number });
    await app.refused(409, "POST", `${task.path}/retry`, { branch_override: "other" });

    const [head, mine] = [commitOn("main", "head"), commitOn("main", "mine")];
    publish(head, "refs/heads/topic");
    app.git(["checkout", "-qb", "topic", mine]);
    await task.act("retry");
    await task.blocks("pull_branch_checked_out");
    app.git(["checkout", "-q", "main"]);
    await task.act("retry");
    await task.blocks("pull_branch_diverged");
    assert.equal(app.git(["rev-parse", "topic"]), mine);

    app.git(["branch", "-f", "topic", "main"]);
    await task.act("retry");
    assert.equal((await task.reaches("done")).base_sha, head);
    const where = app.git(["rev-parse", "HEAD", "--abbrev-ref", "@{upstream}"], task.worktree);
    assert.equal(where, `${head}\norigin/topic`);

    await task.act("github/pull", { number: github.openPull() });
    assert.equal((await task.act("archive")).branch.result, "not_ours");
    assert.equal((await app.ok("DELETE", `${task.path}?delete_branch`)).branch.result, "not_ours");
    assert.deepEqual([app.git(["rev-parse", "topic"]), github.git(["rev-parse", "topic"])], [
      head,
      head,
    ]);
  });

  await t.step("a fork's branch gets no secrets, and no setup or teardown", async () => {
    const commands = 'setup: touch "$SCRATCH/ran"\nteardown: touch "$SCRATCH/ran"\n';
    const files = {
      ".vincent/project.yaml": commands,
      ".worktreeinclude": ".env",
      ".gitignore": ".env",
      ".env": "",
    };
    const written = Object.entries(files).map(([name, text]) =>
      writeFile(`${app.repo}/${name}`, text)
    );
    const number = github.openPull({ head: "theirs", headRepo: "mallory/widgets" });
    publish(commitOn("main", "theirs"), `refs/pull/${number}/head`);
    const key = writeFile(`${app.repo}/.git/git-crypt/keys/default`, "key");
    const task = await fromPull(number);
    assert.match((await task.blocks("git_error")).block_detail, /git-crypt lock/);
    Deno.removeSync(key);
    await task.act("retry");
    await task.reaches("done");
    assert.ok(!exists(`${task.worktree}/.env`));
    await task.act("archive");
    assert.deepEqual(await task.history(), ["__setup skipped", "a succeeded"]);
    assert.ok(!exists(`${app.scratch}/ran`));
    for (const path of written) Deno.removeSync(path);
  });

  await t.step("a fork's main is not ours, and a branch is not an option", async () => {
    const number = github.openPull({ head: "main", headRepo: "mallory/widgets" });
    const [main, head] = [app.git(["rev-parse", "main"]), commitOn("main", "fork")];
    publish(head, `refs/pull/${number}/head`);
    const { branch_name, base_sha, github_pull } = await (await fromPull(number)).reaches("done");
    assert.deepEqual([branch_name, base_sha, github_pull.fork], [
      `vincent/pr-${number}`,
      head,
      true,
    ]);
    assert.equal(app.git(["rev-parse", "main"]), main);
    assert.doesNotMatch(app.git(["config", "--list"]), /branch\.vincent\/pr-|mallory/);
    const hostile = github.openPull({ head: "--force" });
    await app.refused(400, "POST", "/v1/tasks", { project_id: 1, github_pull: hostile });
  });

  await t.step("lanes see the issue, and a backup keeps it", async () => {
    const github_issue = github.openIssue({ title: "Before" });
    const lanes = [{ id: "one", steps: [command("see", "echo {{.Issue.Title}}")] }];
    const steps = [{ id: "split", type: "fan_out", lanes }];
    const task = await app.addTask({ steps, github_issue, paused: true });
    github.edit(github_issue, { title: "After" });
    await task.act("resume");
    await task.reaches("done");
    const [lane] = await task.lanes(1);
    assert.equal((await lane.steps())[0].result_summary, "Before");

    const number = github.openPull();
    await lane.act("github/pull", { number });
    await task.act("archive");
    const before = await lane.get();
    const path = `${app.scratch}/backup.tar.gz`;
    await app.ok("POST", "/v1/daemon/backup", { path });
    await app.ok("DELETE", lane.path);
    await app.ok("POST", "/v1/tasks/import", { path, task_id: lane.id });
    const { github_issue: issue, github_pull } = await lane.get();
    assert.deepEqual([issue, github_pull], [before.github_issue, before.github_pull]);
    assert.deepEqual([issue.title, github_pull.number], ["Before", number]);
  });

  await t.step("the command line takes a pull request to its merge", async () => {
    const task = await app.addTask({ workflow: "idle" });
    const { base_sha } = await task.reaches("done");
    const pr = (code, args, options) => says(code, ["pr", ...args, "--task", task.id], options);
    assert.match(await pr(1, ["show"]), /has no pull request\n.*\n.*\/compare\/main\.\.\./);
    assert.match(await pr(1, ["unlink"]), /has no pull request/);
    const number = Number(/^opened \S+#(\d+)$/m.exec(await pr(0, ["create", "--title", "Fix"]))[1]);
    github.edit(number, { checks: [{ name: "test", conclusion: "failure" }] });
    const [checks, list, comment] = await Promise.all([
      pr(0, ["checks"]),
      says(0, ["prs", "--limit", 1]),
      pr(0, ["comment", "--body-file", "-"], { stdin: "Fine" }),
    ]);
    assert.match(checks, /: failure\nCHECK +STATE +RUN +URL\ntest +failure +- +-\n$/);
    assert.match(
      list,
      new RegExp(`^PR +STATE +TITLE +BRANCH +TASK\n#\\d+ +open +Fix +\\S+ +${task.id}\n$`),
    );
    assert.match(comment, /#issuecomment-1\n$/);
    const merged = await pr(0, ["merge", "--method", "rebase", "--head-sha", base_sha]);
    assert.equal(merged, `${REPO}#${number} is merged\n`);
  });

  await t.step("ticks cost no quota while nothing changes, and wait out a rate limit", async () => {
    const path = app.makeRepo("unpushed");
    app.git(["remote", "add", "origin", "https://github.com/octo/unpushed"], path);
    const { id: project_id } = await app.ok("POST", "/v1/projects", { path });
    await (await app.addTask({ workflow: "idle", project_id })).reaches("done");
    await pollEvery(app, "20ms");
    await until("a 304", () => github.callsOf("pulls").some(({ status }) => status === 304));
    const limitedAt = Date.now();
    github.failNext("pulls", 429, "Slow down", { headers: { "retry-after": "1" } });
    await until("the tick after the limit", () => {
      return github.calls.slice(0, -1).some(({ status }) => status === 429);
    });
    assert.ok(Date.now() - limitedAt >= 1000);
    assert.deepEqual(github.calls.filter(({ url }) => url.pathname.includes("unpushed")), []);
  });
});
