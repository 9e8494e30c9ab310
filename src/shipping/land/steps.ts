import type { CheckCommands } from "../../engine/checks/project.ts";
import { readChoices } from "../../engine/outgoing/choices.ts";
import { advance, findObstacle, type Obstacle, settleMove } from "../../git/landing/advance.ts";
import { findCommit } from "../../git/refs.ts";
import type { Move } from "../../git/remote/fast-forward.ts";
import type { LandingMove } from "../../task/landing.ts";
import { buildResult } from "./build.ts";
import { checkMove, readCommands } from "./check.ts";
import { type Landing, locked, short } from "./landing.ts";
import { inTheWay, Refusal, withdrawn } from "./refusal.ts";
import { clearScratch } from "./scratch.ts";
import { baseTip } from "./tip.ts";
import { gatherWork, type Work } from "./work.ts";
import { assertHasPredecessors } from "./order.ts";
import { ifCheckedAlready } from "./unreviewed.ts";

/** Each round may pay for a resolver, so a base that never holds still must not be chased. */
const MAX_ROUNDS = 5;

/** Lands a task, or throws with its base as it was. */
export async function land(landing: Landing): Promise<LandingMove> {
  const { task } = landing;
  await clearScratch(landing);
  const finished = await finishEarlierMove(landing);
  if (finished) return finished;
  if (landing.claim().canceled) throw withdrawn();

  const commands = await readCommands(landing);
  const work = await gatherWork(landing);
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    if (landing.claim().canceled) throw withdrawn();
    landing.note({ phase: "merging", move: undefined });
    const { from, onto } = await baseTip(landing);
    await assertHasPredecessors(landing, onto);
    const base = `${task.workspace.base_branch} at ${short(onto)}`;
    landing.say(`Applying the work to ${base} (${landing.claim().strategy}).`);
    const move = await proveMove(landing, work, { from, onto }, commands)
      .finally(() => clearScratch(landing));
    if (move && await moveBase(landing, move)) return move;
    landing.say(`${task.workspace.base_branch} moved meanwhile.`);
  }
  throw new Refusal(
    "git_error",
    `${task.workspace.base_branch} moved during each of ${MAX_ROUNDS} tries.`,
    "Land again when nothing else is committing to it",
  );
}

/** Builds and checks the result. Undefined if the base has already moved on. */
async function proveMove(
  landing: Landing,
  work: Work,
  { from, onto }: Pick<LandingMove, "from" | "onto">,
  commands: CheckCommands | undefined,
): Promise<LandingMove | undefined> {
  const { start, tip } = work;
  const to = await buildResult(landing, work, onto);
  const move = { from, onto, to, start, tip, ...exclusionsOf(landing) };
  if (!commands) return await ifCheckedAlready(landing, move, { canSync: true });
  // Asked now as well, so that nobody waits for a check only to hear of a file in the way.
  if (!await locked(landing, () => isOpen(landing, move))) return undefined;
  const wasChecked = await checkMove(landing, commands, move);
  return wasChecked ? move : await ifCheckedAlready(landing, move, { canSync: false });
}

function exclusionsOf({ task, claim }: Landing): Pick<LandingMove, "excluded"> {
  const excluded = [...readChoices(claim(), task.workspace.path)]
    .flatMap(([path, choice]) => choice === "exclude" ? [path] : []);
  return excluded.length > 0 ? { excluded } : {};
}

/** The move that a crash cut short, if it is now made. Its check has passed, and is not repeated. */
async function finishEarlierMove(landing: Landing): Promise<LandingMove | undefined> {
  const { move, canceled } = landing.claim();
  if (!move) return undefined;
  const { repo } = landing;
  landing.say("The daemon stopped while it was moving the base; picking up from there.");
  if (await locked(landing, () => settleMove(repo, ofBase(landing, move))) === "made") return move;
  landing.note({ move: undefined });
  if (!canceled && await findCommit(repo, move.to) && await moveBase(landing, move)) return move;
}

/** False if the base is no longer where the result was built on. Once begun, it is not stopped. */
function moveBase(landing: Landing, move: LandingMove): Promise<boolean> {
  return locked(landing, async () => {
    landing.signal.throwIfAborted();
    if (!await isOpen(landing, move)) return false;
    landing.note({ phase: "moving", move });
    return isClear(await advance(landing.repo, ofBase(landing, move)));
  });
}

async function isOpen(landing: Landing, move: LandingMove): Promise<boolean> {
  return isClear(await findObstacle(landing.repo, ofBase(landing, move)));
}

function isClear(obstacle: Obstacle | undefined): boolean {
  if (obstacle && obstacle.kind !== "overtaken") throw inTheWay(obstacle);
  return !obstacle;
}

function ofBase({ task }: Landing, { from, to }: LandingMove): Move {
  return { branch: task.workspace.base_branch, from, to, why: `land task ${task.id}` };
}
