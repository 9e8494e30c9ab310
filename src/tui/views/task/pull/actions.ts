import { conflict } from "../../../../base/errors.ts";
import type { Pull } from "../../../../contract/github/github.ts";
import type { Task } from "../../../../contract/tasks/tasks.ts";
import { type Checks, checksSentence, pullName } from "../../../../display/task/pull.ts";
import {
  asParagraph,
  isRefusal,
  printSuspects,
  type Review,
  reviewLines,
  reviewOf,
  sendReviewed,
  settleFiles,
} from "../../../actions/review.ts";
import type { FileChoices } from "../../../core/reviews.ts";
import type { Ui } from "../../../core/view.ts";
import { hasFailed, type PullState } from "./draw.ts";

export interface PullAction {
  label: string;
  /** Gives what came of it. */
  run(): Promise<string>;
}

export function pullActions(ui: Ui, task: Task, { link, checks }: PullState): PullAction[] {
  const { id } = task;
  const { client } = ui;
  const { pull } = link;
  const unlink = {
    label: "Unlink the pull request",
    run: () => client.call("task_github_pull_unlink", { id }).then(() => "Unlinked"),
  };
  if (!pull) {
    if (link.reason) return link.linked ? [unlink] : [];
    return [
      { label: "Open a pull request", run: () => create(ui, task) },
      { label: "Link a pull request", run: () => linkOne(ui, task) },
    ];
  }
  const name = pullName(pull);
  const failed = new Set(checks?.runs.filter(hasFailed).flatMap((run) => run.run_id ?? []));
  const actions: (PullAction | false)[] = [
    pull.state === "open" && pull.draft && {
      label: "Mark it ready for review",
      run: () => client.call("task_github_pull_ready", { id }).then(() => `${name} is ready`),
    },
    pull.state === "open" && !pull.draft && !!checks && !checks.reason &&
    { label: "Merge the pull request", run: () => merge(ui, task, pull, checks) },
    pull.state === "open" && {
      label: "Push the task's newest work",
      run: async () => await push(ui, await reviewOf(ui, task), pull),
    },
    {
      label: "Comment on the pull request",
      async run() {
        const body = await ui.ask.text({ label: `Comment on ${name}`, long: true, required: true });
        await client.call("task_github_pull_comment", { id, body: { body } });
        return `Commented on ${name}`;
      },
    },
    failed.size > 0 && {
      label: "Run the failed checks again",
      async run() {
        for (const run_id of failed) {
          await client.call("task_github_pull_rerun", { id, body: { run_id } });
        }
        return "The failed checks will run again";
      },
    },
    pull.state === "open" && {
      label: "Close the pull request",
      async run() {
        await ui.ask.confirm(`Close ${name} without merging it?`);
        await client.call("task_github_pull_close", { id });
        return `Closed ${name}`;
      },
    },
    pull.state === "closed" && !pull.merged && {
      label: "Reopen the pull request",
      run: () => client.call("task_github_pull_reopen", { id }).then(() => `Reopened ${name}`),
    },
    unlink,
  ];
  return actions.filter((action) => action !== false);
}

async function create(ui: Ui, task: Task): Promise<string> {
  const review = await reviewOf(ui, task);
  const title = await ui.ask.text({ label: "Title", initial: task.title, required: true });
  const body = await ui.ask.text({ label: "Body", initial: task.description, long: true });
  const draft = await ui.ask.pick({
    label: "Open it",
    choices: [{ value: false, label: "Ready for review" }, { value: true, label: "As a draft" }],
  });
  const answer = await pushing(
    ui,
    review,
    `Push ${task.branch_name} and open a pull request?`,
    (what) =>
      ui.client.call("task_github_pull_create", {
        id: task.id,
        body: { title, body, draft, ...what },
      }),
  );
  if (answer.created) return `Opened ${pullName(answer.pull)}`;
  ui.print([`Open the pull request at ${answer.compare_url}`]);
  throw conflict(`the branch was pushed, but ${answer.message}`, {
    hint: "Use the address above.",
  });
}

async function push(ui: Ui, review: Review, pull: Pull, why = ""): Promise<string> {
  await pushing(
    ui,
    review,
    `${why}Push the task's work to ${pullName(pull)}?`,
    (body) => ui.client.call("task_github_pull_push", { id: review.task.id, body }),
  );
  return `Pushed to ${pullName(pull)}`;
}

/** Confirms a push and sends it, and again each time that the user has settled suspect files. */
async function pushing<Answer>(
  ui: Ui,
  review: Review,
  question: string,
  send: (what: FileChoices & { tree?: string }) => Promise<Answer>,
): Promise<Answer> {
  let files: FileChoices = {};
  while (true) {
    await ui.ask.confirm(question, asParagraph(reviewLines(review, files)));
    try {
      return await sendReviewed(ui, review, (tree) => send({ ...files, tree }));
    } catch (error) {
      if (!isRefusal(error, "suspect_files")) throw error;
      printSuspects(ui, error.message, error.hint);
      files = await settleFiles(ui, review.task, JSON.parse(error.details!.paths!), files);
    }
  }
}

async function linkOne(ui: Ui, { id }: Task): Promise<string> {
  const check = (text: string) => /^\s*#?[1-9]\d*\s*$/.test(text) ? undefined : "Give its number";
  const number = Number(
    (await ui.ask.text({ label: "Pull request number", check })).replace("#", ""),
  );
  await ui.client.call("task_github_pull_link", { id, body: { number } });
  return `Linked #${number}`;
}

/** Of the head that is on show, so that a commit pushed since is refused and not merged unseen. */
async function merge(ui: Ui, task: Task, pull: Pull, checks: Checks): Promise<string> {
  const review = await reviewOf(ui, task);
  const choices = (["squash", "merge", "rebase"] as const).map((value) => ({
    value,
    label: value,
  }));
  const method = await ui.ask.pick({ label: "Method", choices });
  const head_sha = pull.head_sha ?? "";
  await ui.ask.confirm(
    `Merge ${pullName(pull)} at ${head_sha.slice(0, 7)} into ${pull.base_branch}?`,
    asParagraph([...reviewLines(review), checksSentence(checks)]),
  );
  const send = (tree?: string) =>
    ui.client.call("task_github_pull_merge", { id: task.id, body: { method, head_sha, tree } });
  try {
    await sendReviewed(ui, review, send);
  } catch (error) {
    if (!isRefusal(error, "unpushed_work")) throw error;
    const pushed = await push(ui, review, pull, "Not merged: the pull request lacks some work. ");
    return `${pushed}, which is not merged yet`;
  }
  return `Merged ${pullName(pull)}`;
}
