// A change whose answer is lost may have reached GitHub, so the user looks there before asking again.
import assert from "node:assert/strict";
import { GitHubStandIn } from "../../kit/github.ts";
import { writeFile } from "../../kit/installation.ts";
import { addTask, taskCalled } from "../task.ts";

const RUN = { id: 7, workflow_id: 1, event: "pull_request" };
const FAILED_CHECK = {
  ...{ name: "test", status: "completed", conclusion: "failure", run: RUN },
  details_url: `https://github.com/octo/widgets/actions/runs/${RUN.id}/job/1`,
};
const WRITES = ["create", "merge", "state", "comment", "rerun", "ready"];
const FOLLOW_UP = { run: '. "$STAND_INS"; begin; toil; echo more > more' };

let opened = 0;

/** It can kill the daemon between taking a change and answering. */
export class TreacherousGitHub extends GitHubStandIn {
  constructor(stage) {
    super("gh");
    this.stage = stage;
  }

  /** Each daemon finds out anew whether `gh` is logged in, and has the token if not. */
  reachVia(way) {
    const loggedOut = '[ "$*" = "api rate_limit" ] && exit 1';
    const call = `${way === "gh" ? "" : loggedOut}\nexec '${this.gh}' "$@"`;
    Deno.renameSync(
      writeFile(`${this.stage.root}/gh`, `#!/bin/sh\n${call}\n`, 0o755),
      `${this.stage.root}/bin/gh`,
    );
  }

  record(call) {
    super.record(call);
    if (!WRITES.includes(call.action)) return;
    const args = ["-c", '. "$STAND_INS"; ambush github'];
    new Deno.Command("sh", { args, env: this.stage.env, clearEnv: true }).outputSync();
  }
}

export const resolveIssue = (via) => async (user) => {
  const { github } = user.stage;
  github.reachVia(via);
  const title = `issue-${++opened}`;
  const issue = github.openIssue({ title });
  const task = await taskCalled(user, title, "uncommitted");
  await task.reaches("done");
  const { branch_name } = await task.get();
  const pulls = () => [...github.items.values()].filter(({ head }) => head === branch_name);
  const write = (action, body, wasStored) =>
    user.ok("POST", `${task.path}/github/pull/${action}`, body, { wasStored });

  await write("create", { title, draft: true }, () => pulls().length > 0);
  // If the daemon died before it could note the link, the next poll finds it.
  await user.until(`task ${task.id} to be linked`, () => task.heard("task.github_pull_changed")[0]);
  const [pull] = pulls();
  await write("comment", { body: "Ready." }, () => pull.comments.length > 0);
  await task.act("follow_up", FOLLOW_UP);
  await task.reaches("done");
  for (const action of ["push", "ready", "close", "reopen"]) await write(action);
  github.edit(pull.number, { checks: [FAILED_CHECK] });
  await write("checks/rerun", { run_id: RUN.id });
  await write("merge", { method: "squash", head_sha: github.headOf(pull) }, () => pull.merged_at);
  const isMerged = async () => (await task.get("?measure")).changes?.in_merged_pull;
  await user.eventually(`task ${task.id} to show as merged`, isMerged);

  assert.deepEqual([pulls().length, pull.comments], [1, ["Ready."]]);
  const files = github.git(["ls-tree", "--name-only", pull.sha]).split("\n");
  assert.deepEqual(files, ["README.md", "more", `try${task.id}`]);
  assert.equal(github.git(["rev-list", "--count", `main..${pull.sha}`]), "2");
  github.close(issue);
  await task.archive();
};

export async function workOnPull(user) {
  const { github } = user.stage;
  const head = `feature-${++opened}`;
  const number = github.openPull({ head });
  for (const ref of [`refs/heads/${head}`, `refs/pull/${number}/head`]) {
    github.git(["update-ref", ref, "main"]);
  }
  const task = await addTask(user, "uncommitted", { github_pull: number });
  await task.reaches("done");
  await user.ok("POST", `${task.path}/github/pull/push`);
  const pushed = github.git(["log", "--format=", "--name-only", `main..${head}`]);
  assert.equal(pushed, `try${task.id}`);
  github.close(number);
  await task.archive();
}
