import { conflict } from "../../../../base/errors.ts";
import { connect } from "../../../../client/discovery.ts";
import { joined } from "../../../../display/format.ts";
import { labelled, printTable } from "../../../../display/table.ts";
import { pullName, pullState, UNSEEN_CHECKS } from "../../../../display/task/pull.ts";
import { stdout } from "../../../../display/terminal.ts";
import { paint } from "../../../../display/text.ts";
import { GitHubError, type GitHubReason } from "../../../../github/errors.ts";
import type { CliCommand } from "../../../command.ts";
import { printJson } from "../../../output/messages.ts";
import { type TaskOptions, withTask } from "../options.ts";

export const show = {
  summary: "Show a task's pull request",
  details: "Exits 1 if there is none, or if GitHub cannot be asked.",
  declare: withTask,
  async run(options: TaskOptions) {
    const answer = await connect().call("task_github_pull", { id: options.task });
    if (options.json) printJson(answer);
    assertRead(options.task, answer);
    const { pull, source } = answer;
    if (options.json || !pull) return;
    stdout.lines(labelled([
      ["pr", pullName(pull)],
      ["title", paint.bold(pull.title)],
      ["state", pullState(pull)],
      ["author", pull.author],
      ["branch", joined(" into ", pull.head_branch, pull.base_branch)],
      ["head", pull.head_sha],
      ["link", source],
      ["url", pull.url],
    ], 7));
  },
} satisfies CliCommand;

export const checks = {
  summary: "List the checks on a task's pull request",
  details: "Exits 0 whether or not they pass, and 1 if they cannot be read.",
  declare: withTask,
  async run(options: TaskOptions) {
    const answer = await connect().call("task_github_pull_checks", { id: options.task });
    if (options.json) printJson(answer);
    assertRead(options.task, answer);
    if (options.json) return;
    const state = answer.state || (answer.incomplete ? "unknown" : "no checks");
    stdout.line(`${pullName(answer)} at ${answer.ref}: `, paint.bold(state));
    if (answer.incomplete) stdout.line(UNSEEN_CHECKS);
    await printTable(
      ["CHECK", "STATE", "RUN", "URL"],
      answer.runs.map(({ name, state, run_id, url }) => [name, state, run_id, url]),
    );
  },
} satisfies CliCommand;

/** The daemon answers a read with 200 whatever happened; a command must say so, and fail. */
export function assertRead(
  task: number,
  answer: { linked: boolean; reason?: string; compare_url?: string },
): void {
  if (answer.reason) {
    const { message, hint } = new GitHubError(answer.reason as GitHubReason);
    throw conflict(`${message} (${answer.reason})`, { hint });
  }
  if (!answer.linked) throw notLinked(task, answer.compare_url);
}

export function notLinked(task: number, compareUrl?: string) {
  const open = `Open one with: vincent github pr create --task ${task} --title TITLE`;
  const hint = compareUrl ? `${open}\nOr push the branch and go to: ${compareUrl}` : open;
  return conflict(`task ${task} has no pull request`, { hint });
}
