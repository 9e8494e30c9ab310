import assert from "node:assert/strict";
import { GitHub } from "../../src/github/github.ts";
import { repoOf } from "../../src/github/origin.ts";
import { apiAddress } from "../../src/github/rest/transport.ts";
import { GitHubStandIn, REPO, TOKEN } from "../kit/github.ts";
import { denoCache } from "../kit/program.ts";

const log = { warn() {} };
const clientOf = (hub, env) =>
  new GitHub({ env: () => ({ ...hub.env, DENO_DIR: denoCache(), ...env }), log });
const minute = (n) => new Date(Date.UTC(2024, 0, 1, 0, n)).toISOString().replace(".000", "");

Deno.test("only a repository on github.com is one", () => {
  for (
    const url of [
      "https://github.com/a/b.c",
      "http://user:secret@WWW.GitHub.com/a/b.c.git/",
      "ssh://git@github.com:22/a/b.c.git",
      "git://github.com/a/b.c",
      "git@github.com:a/b.c.git",
    ]
  ) assert.equal(repoOf(url), "a/b.c", url);
  for (
    const url of [
      "git@github-work:a/b",
      "https://github.com.example/a/b",
      "https://example.com/@github.com/a/b",
      "https://github.com/a",
      "https://github.com/a/b/c",
      "https://github.com/a/..",
      "/srv/github.com/a/b",
    ]
  ) assert.equal(repoOf(url), undefined, url);
});

Deno.test("only a loopback address replaces GitHub's", () => {
  const address = (url) => apiAddress({ VINCENT_GITHUB_API_URL: url });
  assert.equal(address("http://127.0.0.1:9/api/"), "http://127.0.0.1:9/api");
  for (const url of ["http://127.0.0.1.example", "http://localhost@example.com", "nonsense"]) {
    assert.equal(address(url), "https://api.github.com");
  }
});

Deno.test("gh's login comes before a token, and is remembered until asked afresh", async () => {
  await using hub = new GitHubStandIn("gh");
  const github = clientOf(hub, { GH_TOKEN: TOKEN });
  assert.equal((await github.connect(REPO)).via, "gh");
  hub.loggedOut = true;
  assert.equal((await github.connect(REPO)).via, "gh");
  await github.credentials(true);
  assert.equal((await github.connect(REPO)).via, "token");
  await assert.rejects(clientOf(hub).connect(REPO), { reason: "no_credential" });
});

for (const via of ["token", "gh"]) {
  Deno.test(`changes are paged back to a time, a rename is followed and a limit noted, via ${via}`, async () => {
    await using hub = new GitHubStandIn(via);
    for (let n = 1; n <= 1300; n++) hub.openPull({ created_at: minute(n), sha: "a" });
    const issue = hub.openIssue({
      created_at: minute(1),
      updated_at: minute(500),
      state: "closed",
    });
    hub.openIssue({ created_at: minute(2) });
    const github = clientOf(hub);
    const remote = await github.connect(REPO);
    const since = Date.parse(minute(251));
    const pulls = await remote.pulls({ since });
    assert.deepEqual([pulls.length, pulls.at(-1).number], [1050, 251]);
    assert.equal(hub.calls.length, 11);
    assert.deepEqual((await remote.issues({ since })).map(({ number }) => number), [issue]);

    hub.name = "octo/gadgets";
    assert.deepEqual((await remote.pulls({ since: Date.parse(minute(1300)) })).length, 1);
    assert.match(await remote.comment(1, "Hello"), /octo\/gadgets/);

    const before = Date.now();
    hub.failNext("pull", 403, "You have exceeded a secondary rate limit");
    await assert.rejects(remote.pull(1), { reason: "rate_limited" });
    assert.ok(github.limitedUntil >= before + 60_000);
  });
}

Deno.test("REST keeps to its host, its size and the time that a limit lifts", async () => {
  await using hub = new GitHubStandIn("token");
  await using other = new GitHubStandIn("token");
  const github = clientOf(hub);
  const remote = await github.connect(REPO);
  hub.openIssue({ body: "x".repeat(8 * 1024 * 1024) });
  hub.openIssue();
  await assert.rejects(remote.issue(1), { reason: "bad_response" });
  const { headers } = hub.calls[0];
  assert.deepEqual([headers.accept, headers["x-github-api-version"], headers["user-agent"]], [
    "application/vnd.github+json",
    "2022-11-28",
    "vincent",
  ]);

  const moveTo = (action, { env }) => {
    const location = `${env.VINCENT_GITHUB_API_URL}/repos/${REPO}/issues/2`;
    hub.failNext(action, 301, "Moved", { headers: { location } });
  };
  moveTo("issue", hub);
  assert.equal((await remote.issue(9)).number, 2);
  moveTo("issue", other);
  await assert.rejects(remote.issue(9), { reason: "bad_response" });
  assert.deepEqual(other.calls, []);
  moveTo("comment", hub);
  await assert.rejects(remote.comment(2, "Hello"), { reason: "unreachable" });
  hub.failNext("comment", 422, "Validation Failed");
  await assert.rejects(remote.comment(2, "Hello"), { reason: "bad_request" });

  const reset = Math.floor(Date.now() / 1000) + 900;
  const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${reset}` };
  hub.failNext("issue", 403, "No", { headers: spent });
  await assert.rejects(remote.issue(2), { reason: "rate_limited" });
  assert.equal(github.limitedUntil, reset * 1000);
});

Deno.test("only a check's newest run counts, with or without leave to read check runs", async () => {
  await using hub = new GitHubStandIn("token");
  const remote = await clientOf(hub).connect(REPO);
  const [cancelled, again, other, pushed] = [
    [1, 10, "pull_request"],
    [2, 10, "pull_request"],
    [3, 11, "pull_request"],
    [4, 11, "push"],
  ].map(([id, workflow_id, event]) => ({ id, workflow_id, event }));
  const number = hub.openPull({
    sha: "a",
    checks: [
      { name: "test", conclusion: "cancelled", run: cancelled },
      { name: "deploy", conclusion: "cancelled", run: cancelled },
      { name: "build", conclusion: "failure", run: other },
      { name: "build", conclusion: "success", run: pushed },
      { name: "test", status: "queued", run: again },
      { name: "scan", conclusion: "failure" },
      { name: "scan", conclusion: "success" },
    ],
    statuses: [{ context: "cla", state: "success" }],
  });
  const seen = async () => {
    const { runs, incomplete } = await remote.standing(number);
    return [runs.map(({ name, state }) => `${name} ${state}`), incomplete];
  };
  const readable = ["test queued", "build failure", "build success", "cla success"];
  assert.deepEqual(await seen(), [[...readable, "scan success"], false]);
  hub.forbidden = ["checks"];
  assert.deepEqual(await seen(), [readable, true]);
  hub.forbidden = ["checks", "statuses", "runs"];
  assert.deepEqual(await seen(), [[], true]);
});
