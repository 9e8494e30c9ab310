// What a person can do to a task's pull request.
import { conflict } from "../../base/errors.ts";
import type { MergeMethod, Pull } from "../../contract/github/github.ts";
import { awaitsUnseenCheck, hasFailed, isRunning } from "../../github/checks.ts";
import { GitHubError, orTrouble } from "../../github/errors.ts";
import type { Remote, Standing } from "../../github/remote.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { requireProject } from "../lookup.ts";
import { askingGitHub, type GitHubResources, passGate } from "./gate.ts";
import { liveLink } from "./links.ts";

type Write<T> = (remote: Remote, number: number) => Promise<T>;

export function writeToPull<T>(resources: GitHubResources, task: TaskRecord, write: Write<T>) {
  const project = requireProject(resources.store, task.project_id);
  const link = liveLink(task);
  return askingGitHub(async () => {
    const remote = await passGate(resources, project, { repo: link?.repo });
    if (link) return await write(remote, link.number);
    throw conflict(`task ${task.id} has no pull request`, {
      details: { reason: "pull_not_linked" },
      hint: `Open or link one: vincent github pr create|link --task ${task.id}`,
    });
  });
}

/** `vet` throws if a pull request that GitHub would merge must not be. */
export function merge(
  method: MergeMethod,
  headSha: string,
  vet: (pull: Pull) => Promise<void>,
): Write<Pull> {
  return async (remote, number) => {
    const standing = await remote.standing(number);
    const sha = headSha.trim().toLowerCase();
    const refusal = mergeRefusal(standing, sha);
    if (refusal) throw refusal;
    await vet(standing.pull);
    await remote.merge(number, method, sha);
    return await readBack(remote, { ...standing.pull, state: "closed", merged: true });
  };
}

export function setState(state: Pull["state"]): Write<Pull> {
  return async (remote, number) => {
    const pull = await remote.pull(number);
    if (pull.state === state) return pull;
    if (pull.merged) {
      throw new GitHubError("bad_request", {
        message: `#${number} is merged, and cannot be reopened`,
        hint: "Open a new pull request.",
      });
    }
    await remote.setState(number, state);
    return await readBack(remote, { ...pull, state });
  };
}

export const markReady: Write<Pull> = async (remote, number) => {
  const pull = await remote.pull(number);
  if (pull.state === "closed") {
    throw new GitHubError("bad_request", {
      message: `#${number} is ${pull.merged ? "merged" : "closed"}, and cannot be marked ready`,
      hint: pull.merged ? "Open a new pull request." : "Reopen it first.",
    });
  }
  if (!pull.draft) return pull;
  await remote.markReady(number);
  return await readBack(remote, { ...pull, draft: false });
};

export function comment(body: string): Write<{ url: string }> {
  return async (remote, number) => ({ url: await remote.comment(number, body) });
}

export function rerun(run_id: number): Write<{ run_id: number }> {
  return async (remote, number) => {
    const { runs } = await remote.standing(number);
    if (!runs.some((run) => run.run_id === run_id && hasFailed(run))) {
      throw new GitHubError("bad_request", {
        message: `run ${run_id} has no failed check on the head of #${number}`,
        hint: "List the runs with: vincent github pr checks --task ID",
      });
    }
    await remote.rerun(run_id);
    return { run_id };
  };
}

/** The write has happened, so if GitHub will not show the result, `expected` stands for it. */
export async function readBack(remote: Remote, expected: Pull): Promise<Pull> {
  const pull = await orTrouble(() => remote.pull(expected.number));
  return pull instanceof GitHubError ? expected : pull;
}

function mergeRefusal(standing: Standing, sha: string): GitHubError | undefined {
  const { pull, mergeState, runs } = standing;
  const unmergeable = (why: string, hint?: string) =>
    new GitHubError("not_mergeable", { message: `#${pull.number} cannot be merged: ${why}`, hint });
  const running = runs.find(isRunning);
  if (pull.state === "closed") return unmergeable(pull.merged ? "it already is" : "it is closed");
  if (pull.head_sha?.toLowerCase() !== sha) {
    const message = `the head of #${pull.number} is ${pull.head_sha}, not ${sha}`;
    const hint = pull.head_sha?.startsWith(sha) ? "Give the whole SHA." : undefined;
    return new GitHubError("head_changed", { message, hint });
  }
  if (mergeState === "behind") return new GitHubError("branch_behind");
  if (running) {
    return new GitHubError("checks_running", { message: `"${running.name}" is still running` });
  }
  if (awaitsUnseenCheck(standing)) {
    return new GitHubError("checks_running", {
      message: "a check that the credential may not read has not passed",
      hint: "Wait for it, or give the token read access to Actions and Commit statuses. " +
        `If it has failed, merge on GitHub: ${pull.url}`,
    });
  }
  if (standing.incomplete && mergeState === "unknown") {
    return new GitHubError("checks_running", {
      message: "the credential may not read every check, and GitHub has yet to say how they stand",
      hint: "Try again in a moment.",
    });
  }
  if (pull.draft) {
    return unmergeable("it is a draft", "Mark it ready first: vincent github pr ready --task ID");
  }
  if (mergeState === "dirty") return unmergeable("it conflicts with its base");
  return mergeState === "blocked"
    ? unmergeable("a required review or check is missing")
    : undefined;
}
