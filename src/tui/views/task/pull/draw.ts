import type { CheckRun } from "../../../../contract/github/github.ts";
import type { Output } from "../../../../contract/operations.ts";
import { withControls } from "../../../../display/controls.ts";
import { joined } from "../../../../display/format.ts";
import {
  LAST_READ,
  pullName,
  pullState,
  unreadChecks,
  UNSEEN_CHECKS,
} from "../../../../display/task/pull.ts";
import { paint, type Text } from "../../../../display/text.ts";
import { GitHubError, type GitHubReason } from "../../../../github/errors.ts";
import type { Frame } from "../../../core/frame.ts";
import { columns } from "../../../layout/columns.ts";
import { wrap } from "../../../layout/fit.ts";
import { list } from "../../../layout/list.ts";
import { link } from "../../../layout/spans.ts";

export interface PullState {
  link: Output<"task_github_pull">;
  checks?: Output<"task_github_pull_checks">;
  /** 0 is the pull request, and the checks follow. */
  cursor: number;
}

export function drawPull(
  { link: { pull, reason }, checks, cursor }: PullState,
  frame: Frame,
): Text[] {
  const { width, height, keys } = frame;
  if (reason) return trouble(new GitHubError(reason as GitHubReason), width);
  if (!pull) {
    return wrap(
      paint.dim(`No pull request. Press ${keys.open_row} to open or link one.`),
      width,
      "  ",
    );
  }
  const runs = checks?.runs ?? [];
  const rows = [
    [link(pull.url, pullName(pull)), "  ", paint.bold(pullState(pull)), "  ", pull.title],
    ...columns([{ min: 12 }, {}], runs.map(checkCells), width - 2),
  ];
  const unread = checks && unreadChecks(checks);
  const verdict = unread ? trouble(unread, width) : [paint.dim(
    "  ",
    joined(
      " · ",
      joined(" into ", pull.head_branch, pull.base_branch),
      `checks: ${checks?.state || (checks?.incomplete ? "unknown" : "none")}`,
    ),
  )];
  if (unread) {
    const again = `It cannot be merged until they are read: ${keys.refresh} tries again.`;
    verdict.push(...wrap(paint.dim(joined(" ", runs.length > 0 && LAST_READ, again)), width, "  "));
  }
  if (checks?.incomplete) verdict.push(...wrap(paint.yellow(UNSEEN_CHECKS), width, "  "));
  return [...list(rows, cursor, height - verdict.length), ...verdict];
}

function trouble({ message, hint }: { message: string; hint: string }, width: number): Text[] {
  return wrap(
    [paint.yellow(message), hint && paint.dim("\n", withControls("tui", hint))],
    width,
    "  ",
  );
}

export function hasFailed({ state }: CheckRun): boolean {
  return ["failure", "timed_out", "cancelled", "action_required"].includes(state);
}

function checkCells(run: CheckRun): Text[] {
  const { name, state, url } = run;
  const isBusy = state === "queued" || state === "in_progress";
  const rest = state === "success" ? paint.green("✓") : isBusy ? paint.cyan("●") : paint.dim("–");
  return [
    [hasFailed(run) ? paint.red("✗") : rest, " ", url ? link(url, name) : name],
    paint.dim(state),
  ];
}
