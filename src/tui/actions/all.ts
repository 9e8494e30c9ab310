import { openPort, shell } from "./exec.ts";
import { rewind } from "./rewind.ts";
import type { TaskAction } from "./action.ts";
import { changeAfter, openAwaited } from "./after.ts";
import { archive, archiveWithBranch } from "./archive.ts";
import { edit } from "./edit.ts";
import { sync } from "./sync.ts";
import { compare, pick } from "./tries.ts";
import { answer } from "./answer.ts";
import { chat, resumeChat } from "./chat.ts";
import { landItself, waitForReview } from "./auto-land.ts";
import { fixLanding, land, landOnto, landWithOptions, stopLanding } from "./land.ts";
import { followUp, repair, revise } from "./more-work.ts";
import * as plain from "./plain.ts";
import { retries } from "./retries.ts";
import { attachToAgent, say, sayNow, sayWithFile } from "./say.ts";

/** In the order of the footer: what a task waits for comes first. */
export const TASK_ACTIONS: readonly TaskAction[] = [
  answer,
  resumeChat,
  plain.approve,
  plain.retry,
  plain.resume,
  compare,
  pick,
  land,
  landWithOptions,
  landOnto,
  stopLanding,
  sync,
  fixLanding,
  openAwaited,
  edit,
  ...revise,
  ...repair,
  ...retries,
  ...followUp,
  rewind,
  plain.reject,
  chat,
  say,
  sayNow,
  sayWithFile,
  attachToAgent,
  shell,
  openPort,
  plain.pause,
  archive,
  archiveWithBranch,
  plain.remove,
  plain.skip,
  plain.cancel,
  plain.priority,
  changeAfter,
  landItself,
  waitForReview,
];
