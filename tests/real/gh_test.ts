import assert from "node:assert/strict";
import { GitHub } from "../../src/github/github.ts";
import { which } from "../../src/process/which.ts";
import { GitHubStandIn, REPO, TOKEN } from "../kit/github.ts";
import { writeFile } from "../kit/installation.ts";
import { launch } from "../kit/program.ts";
import { serveSocket } from "./kit/github-socket.ts";

const SHA = "a".repeat(40);
const AT = "2024-01-01T00:00:00Z";
const undated = (value) =>
  JSON.parse(JSON.stringify(value, (key, v) => key === "fetched_at" ? "" : v));

// The real gh refuses a flag that it does not know, so every call checks them all.
Deno.test("the real gh, against a stand-in", async (t) => {
  await using stack = new AsyncDisposableStack();
  const home = Deno.makeTempDirSync({ prefix: "vincent-gh-" });
  stack.defer(() => Deno.remove(home, { recursive: true }));
  const hub = stack.use(new GitHubStandIn("token"));
  const socket = `${home}/socket`;
  stack.use(serveSocket(hub, socket));
  writeFile(`${home}/config.yml`, `version: "1"\nhttp_unix_socket: ${socket}\n`);
  const env = { PATH: Deno.env.get("PATH"), HOME: home, GH_CONFIG_DIR: home };
  const logIn = (token) => {
    const users = { alice: { oauth_token: token }, stale: { oauth_token: "expired" } };
    const account = { user: "alice", oauth_token: token, users };
    writeFile(`${home}/hosts.yml`, JSON.stringify({ "github.com": account }));
  };

  const path = which("gh", env);
  assert.ok(path, "gh is not installed");
  const setting = await launch([path, "config", "get", "http_unix_socket"], { env }).exited;
  assert.equal(setting.stdout.trim(), socket, "gh would not keep to the stand-in");

  const log = { warn: (_, { detail }) => complaints.push(detail) };
  const complaints = [];
  const viaGh = new GitHub({ env: () => env, log });
  await t.step("only the account in use decides whether it is logged in", async () => {
    const via = async () => (await viaGh.credentials(true)).via;
    assert.equal(await via(), undefined);
    logIn("expired");
    assert.equal(await via(), undefined);
    logIn(TOKEN);
    assert.notEqual((await launch([path, "auth", "status"], { env }).exited).code, 0);
    assert.equal(await via(), "gh");

    const offline = { ...env, GH_CONFIG_DIR: `${home}/offline`, GH_TOKEN: TOKEN };
    writeFile(`${home}/offline/config.yml`, `version: "1"\nhttp_unix_socket: ${home}/nothing\n`);
    const remote = await new GitHub({ env: () => offline, log }).connect(REPO);
    assert.equal(remote.via, "gh");
    await assert.rejects(remote.pull(1), { reason: "unreachable" });
  });
  const step = (name, check) =>
    t.step(name, async () => {
      complaints.length = 0;
      await check(await viaGh.connect(REPO)).catch((cause) => {
        throw new Error(`gh said: ${complaints}`, { cause });
      });
    });

  const issue = hub.openIssue({
    ...{ body: "It fell.", author: "renovate[bot]", labels: ["bug"], assignees: ["bob"] },
    milestone: { number: 4, title: "v2" },
  });
  const details_url = `https://github.com/${REPO}/actions/runs/8/job/1`;
  const pull = hub.openPull({
    ...{ sha: SHA, draft: true, mergeState: "behind", reviewers: ["bob"], labels: ["ui"] },
    checks: [
      { name: "test", status: "completed", conclusion: "failure", details_url, completed_at: AT },
      { name: "lint", status: "in_progress", started_at: AT },
    ],
    statuses: [{ context: "cla", state: "success", target_url: details_url, created_at: AT }],
  });
  hub.openPull({
    sha: "b".repeat(40),
    head: "gone",
    headRepo: null,
    state: "closed",
    merged_at: AT,
  });

  await step("reads what REST reads, also after a rename", async (gh) => {
    Object.assign(hub, { name: "octo/gadgets", pageSize: 1 });
    const rest = await new GitHub({ env: () => hub.env, log }).connect(REPO);
    const [all, since] = [{ state: "all", limit: 5 }, { since: Date.parse(AT) }];
    const reads = [["issues", all], ["pulls", all], ["issues", since], ["pulls", since]];
    for (const [name, what] of [...reads, ["issue", issue], ["pull", pull], ["standing", pull]]) {
      assert.deepEqual(undated(await gh[name](what)), undated(await rest[name](what)), name);
    }
    assert.equal((await gh.pulls(all)).length, 2);
    assert.equal(hub.calls.at(-1).status, 304);
    await assert.rejects(gh.issue(pull), { reason: "not_found" });
  });

  await step("makes every write, outside any repository", async (gh) => {
    const wanted = { base: "main", head: "fix", title: "--draft", body: "@file\n", draft: true };
    const { number } = await gh.create(wanted);
    const item = hub.item(number);
    assert.deepEqual(item, { ...item, ...wanted });
    assert.equal(await gh.comment(number, "-x"), `${hub.urlOf(item)}#issuecomment-1`);
    assert.deepEqual(item.comments, ["-x"]);
    for (const state of ["closed", "open"]) {
      await gh.setState(number, state);
      assert.equal(item.state, state);
    }
    await gh.markReady(number);
    assert.equal(item.draft, false);
    for (const method of ["merge", "squash", "rebase"]) {
      hub.edit(number, { state: "open", merged_at: undefined, sha: SHA });
      await gh.merge(number, method, SHA);
      assert.equal(item.method, method);
    }
    await gh.rerun(8);
    assert.deepEqual(hub.callsOf("rerun").map(({ id }) => id), ["8"]);
  });

  await step("complains in words that we know", async (gh) => {
    const again = { base: "main", head: "feature", title: "T", body: "", draft: false };
    await assert.rejects(gh.create(again), { reason: "pull_exists" });
    hub.edit(pull, { draft: false, mergeState: "clean" });
    await assert.rejects(gh.merge(pull, "merge", "c".repeat(40)), { reason: "head_changed" });
    hub.edit(pull, { mergeState: "blocked" });
    await assert.rejects(gh.merge(pull, "merge", SHA), { reason: "not_mergeable" });
    await assert.rejects(gh.pull(99), { reason: "not_found" });
    hub.failNext("pull", 401, "Bad credentials");
    await assert.rejects(gh.pull(pull), { reason: "unauthorized" });
    hub.failNext("comment", 403, "Resource not accessible by integration");
    await assert.rejects(gh.comment(pull, "Hello"), { reason: "no_write_scope" });
  });
});
