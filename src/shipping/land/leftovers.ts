// What a landing does about suspect files and uncommitted work.
import { plural } from "../../base/text.ts";
import { readChoices } from "../../engine/outgoing/choices.ts";
import {
  commitWork,
  type Judged,
  judgeWork,
  type Snapshot,
} from "../../engine/outgoing/prepare.ts";
import { makeCommit } from "../../git/landing/commit.ts";
import type { Landing } from "./landing.ts";

const MOST_LISTED = 20;

/** Commits the task's files to its branch, less what is excluded, and gives the commit to land. */
export async function commitLeftovers(landing: Landing, snapshot: Snapshot, start: string) {
  const { services, task, signal, say } = landing;
  // Later landings go by the commits that have landed.
  const work = await judge(landing, snapshot, { start, canRewrite: !task.landed });
  const tip = await commitWork(services, task, work, signal);
  const committed = new Set(work.uncommitted).difference(new Set(work.excluded));
  if (committed.size > 0) {
    const files = plural(committed.size, "file");
    say(`Committed ${files} that the task had left uncommitted:`, ...indented(committed));
  }
  return tip;
}

/** The same for a task that has only its branch, which alone keeps what is excluded and so stays. */
export async function lessExclusions(landing: Landing, snapshot: Snapshot, start: string) {
  const { head, tree, needsCommit } = await judge(landing, snapshot, { start, canRewrite: false });
  if (!needsCommit) return head;
  const message = landing.task.title;
  return await makeCommit(landing.repo, { tree, parents: [head], message });
}

async function judge(
  landing: Landing,
  snapshot: Snapshot,
  { start, canRewrite }: { start: string; canRewrite: boolean },
): Promise<Judged> {
  const { services, task, say } = landing;
  const claim = landing.claim();
  const given = readChoices(claim, task.workspace.path);
  const bySquash =
    `Land it as one commit, without its history: vincent task land ${task.id} --strategy squash`;
  const work = await judgeWork(services, task, snapshot, {
    start,
    choices: { given, all: given },
    hint:
      `Fix that, or decide for each file: vincent task land ${task.id} --include PATH, or --exclude PATH`,
    ...claim.strategy !== "squash" && { history: { instead: canRewrite ? undefined : bySquash } },
  });
  if (work.excluded.length > 0) {
    const files = plural(work.excluded.length, "excluded file");
    say(`Leaving ${files} with the task:`, ...indented(work.excluded));
  }
  return work;
}

function indented([...paths]: Iterable<string>): string[] {
  const more = paths.length > MOST_LISTED ? [`and ${paths.length - MOST_LISTED} more`] : [];
  return [...paths.slice(0, MOST_LISTED), ...more].map((line) => `  ${line}`);
}
