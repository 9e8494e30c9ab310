import { LOAD } from "./load.ts";
import { backUp, importTask } from "./stories/backup.ts";
import {
  chatAndDelete,
  chatAndHandOff,
  chatAndLand,
  chatOnTask,
  delegate,
} from "./stories/chats.ts";
import { erase, pick } from "./stories/cleaning.ts";
import { resolveIssue, workOnPull } from "./stories/github.ts";
import { attend, brief, overMcp, raiseCap, unstick } from "./stories/helping.ts";
import { chain, land, sync } from "./stories/landing.ts";
import { answer, revise, rewind, talk } from "./stories/steering.ts";
import { fire, post, schedule } from "./stories/triggers.ts";
import { collectGarbage, keepNotes, removeProject } from "./stories/upkeep.ts";
import { cancel, finish } from "./stories/workflows.ts";

const SELF_CONTAINED = Object.keys(LOAD).filter((name) => LOAD[name].files);

/**
 * A story is one thing that a user does from start to end, through any number of crashes. It throws
 * if the promise that it is listed under is broken, and it archives what it made, so that the
 * thousandth kill finds as few worktrees as the first. `atOnce` stories of a track are under way:
 * with more, few steps would get as far as their process between two kills.
 */
export const TRACKS = [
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
      "a chat on a task heard no turn twice": [chatOnTask],
      "a task was paused, rejected, skipped, repaired and retried once each": [unstick],
      "a cost cap held until it was raised": [raiseCap],
      "an attached file came with its task": [brief],
      "a person's work in an attached task was kept and checked": [attend],
      "an MCP client made, approved and found one task": [overMcp],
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
  {
    atOnce: 1,
    promises: {
      "a command's and a schedule's events fired once": [fire, schedule],
      "a webhook's events fired once, and in turn": [post],
      "an issue got one pull request, one comment and one merge": ["token", "gh"].map(resolveIssue),
      "a pull request made one task, which pushed to it": [workOnPull],
      "a removed project left nothing": [removeProject],
      "gc removed an orphan": [collectGarbage],
      "a note and a setting were written whole": [keepNotes],
      "an imported task came whole": [importTask],
    },
  },
  // So that most recoveries have a tree of processes to end.
  { atOnce: 1, promises: { "a cancelled task stayed so": [cancel] } },
  { atOnce: 1, promises: { "a backup was whole or absent, and restored": [backUp] } },
];
