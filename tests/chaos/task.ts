import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { LOAD } from "./load.ts";

const ENDS = ["done", "aborted", "blocked", "archived"];
let asked = 0;

/** A request that got no answer is sent again under its key, and must not make a second task. */
export async function addTask(user, workflow, more) {
  const request = {
    ...{ project_id: user.stage.project.id, title: workflow, workflow },
    ...LOAD[workflow]?.request,
    ...more,
  };
  const headers = { "idempotency-key": `task-${++asked}` };
  const { id } = await user.ok("POST", "/v1/tasks", request, { headers });
  return new Task(user, id, workflow);
}

/** Waits for a task that something else has asked for. */
export async function taskCalled(user, title, workflow) {
  const created = () => user.heard(`title ${title}`, "task.created")[0];
  return new Task(user, (await user.until(`the task "${title}"`, created)).task_id, workflow);
}

/** A task that the user has asked for, as its events tell of it. */
export class Task {
  constructor(user, id, workflow) {
    Object.assign(this, { user, id, workflow, path: `/v1/tasks/${id}` });
    user.tasks.set(id, workflow);
  }

  get state() {
    return this.heard("task.state_changed").at(-1)?.payload.to ??
      this.heard("task.created")[0]?.payload.state;
  }

  heard(type) {
    return this.user.heard(`task ${this.id}`, type);
  }

  get(part = "") {
    return this.user.ok("GET", this.path + part);
  }

  /** Gives the state, and fails if the task ends in another first. */
  async reaches(...states) {
    const state = await this.user.until(
      `task ${this.id} to be ${states.join(" or ")}`,
      () => [...states, ...ENDS].includes(this.state) && this.state,
    );
    if (states.includes(state)) return state;
    assert.fail(`task ${this.id} is ${state}: ${(await this.get()).block_detail}`);
  }

  /** Has an action done once, which an event of `type` tells. Gives the answer, if one came. */
  async act(action, body, type = "task.state_changed") {
    const subject = `task ${this.id}`;
    return (await this.user.once([subject, type], "POST", `${this.path}/${action}`, body)).answer;
  }

  /** Checks the files of its branch and how many merges it has, and that all is committed. */
  async holds({ files, merges = 0 }) {
    const { branch_name, worktree_path } = await this.get();
    const found = contentsOf(this.user.stage, branch_name, worktree_path);
    assert.deepEqual(
      found,
      { files, merges, status: "" },
      `task ${this.id}: ${JSON.stringify(found)}`,
    );
  }

  /** Checks that the worktree goes and that the branch stays as it was, unless it has no commit. */
  async archive(options = {}) {
    const { branch_name, base_sha, worktree_path, project_id } = await this.get();
    const tipOf = () => this.user.stage.tipOf(branch_name, project_id);
    const tip = tipOf();
    const answer = await this.act("archive", options);
    assert.ok(!exists(worktree_path), `task ${this.id} left its worktree`);
    const isSpent = options.delete_branch || tip === base_sha;
    // A crash between the archive and its answer may keep a branch that could have gone.
    const allowed = !isSpent ? [tip] : answer ? [""] : [tip, ""];
    const left = tipOf();
    assert.ok(allowed.includes(left), `task ${this.id} left its branch at "${left}"`);
  }
}

function contentsOf(stage, branch, worktree) {
  const git = (...args) => stage.git(args, worktree);
  const files = {};
  for (const entry of git("grep", "-z", "", branch, "--", ":!README.md").split("\n")) {
    const [name, line] = entry.slice(branch.length + 1).split("\0");
    files[name] = name in files ? `${files[name]}\n${line}` : line;
  }
  const merges = Number(git("rev-list", "--count", "--merges", "--first-parent", branch));
  return { files, merges, status: git("status", "--porcelain") };
}
