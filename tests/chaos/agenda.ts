import { LOAD } from "./load.ts";
import { backUp } from "./stories/backup.ts";
import { chatAndDelete, chatAndHandOff, chatAndLand, delegate } from "./stories/chats.ts";
import { erase, pick } from "./stories/cleaning.ts";
import { chain, land, sync } from "./stories/landing.ts";
import { answer, revise, rewind, talk } from "./stories/steering.ts";
import { fire } from "./stories/trigger.ts";
import { cancel, finish } from "./stories/workflows.ts";

const SELF_CONTAINED = Object.keys(LOAD).filter((name) => LOAD[name].files);

/**
 * A story is one thing that a user does from start to end, through any number of crashes. It throws
 * if the promise that it is listed under is broken, and it archives what it made, so that the
 * thousandth kill finds as few worktrees as the first. `atOnce` stories of a track are under way:
 * with more, few steps would get as far as their process between two kills.
 */
const TRACKS = [
  {
    atOnce: 2,
    promises: {
      "a task finished, with the right files": SELF_CONTAINED.map(finish),
      "a message was delivered once": [talk],
      "a rewind and its undoing happened once": [rewind],
      "an answer reached the agent that asked": [answer],
      "comments were revised once, and a follow-up ran": [revise],
      "a pick kept one try, and lost none": [pick],
      "a deleted task left nothing": [erase],
      "a chat heard no turn twice, and was deleted or handed off": [chatAndDelete, chatAndHandOff],
      "a subagent reported each turn once": [delegate],
      "a trigger's events fired": [fire],
    },
  },
  {
    atOnce: 2,
    promises: {
      "a task landed when asked": ["squash", "merge", "rebase"].map(land),
      "a task waited for another, and landed itself after it": [true, false]
        .map((firstLandsItself) => chain({ firstLandsItself })),
      "a sync merged once, and lost neither side": [sync],
      "a chat's work landed": [chatAndLand],
    },
  },
  // So that most recoveries have a tree of processes to end.
  { atOnce: 1, promises: { "a cancelled task stayed so": [cancel] } },
  { atOnce: 1, promises: { "a backup was whole or absent": [backUp] } },
];

/** Keeps the daemon busy with stories until the user leaves, and remembers how each ended. */
export class Agenda {
  /** By promise: how many of its stories are `open`, how many `ended`, and their `faults`. */
  #tallies = new Map();

  constructor(user, random) {
    this.user = user;
    this.random = random;
    for (const { atOnce, promises } of TRACKS) {
      const cards = Object.entries(promises).flatMap(([promise, stories]) => {
        const tally = { open: 0, ended: 0, faults: [] };
        this.#tallies.set(promise, tally);
        return stories.map((story) => ({ promise, story, tally }));
      });
      const deck = random.deal(cards);
      for (let i = 0; i < atOnce; i++) this.#play(deck);
    }
  }

  get isFinished() {
    return this.#tallies.values().every(({ open }) => open === 0);
  }

  /** `[name, faults]` of each promise. A short run does not get to them all, and leaves those out. */
  verdicts() {
    const stuck = `never ended; the user still waits for ${this.user.awaited.join(", ")}`;
    return [...this.#tallies].filter(([, { open, ended }]) => open + ended > 0).map((
      [promise, { open, ended, faults }],
    ) => [`${promise} (${open + ended})`, open > 0 ? [stuck, ...faults] : faults]);
  }

  async #play(deck) {
    while (!this.user.isLeaving) {
      const { promise, story, tally } = deck.next().value;
      tally.open++;
      await story(this.user, this.random).catch((error) => {
        console.log(`Broken: ${promise}\n${error.stack}`);
        tally.faults.push(error.message);
      });
      tally.open--;
      tally.ended++;
    }
  }
}
