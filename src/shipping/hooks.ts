import type { WorktreeHooks } from "../engine/services.ts";
import { checkBase } from "./ready/base-check.ts";
import { tearDownChat } from "./ready/chat.ts";
import { prepareTask, tearDownTask } from "./ready/task.ts";
import { runRevision } from "./review/run.ts";

export const WORKTREE_HOOKS: WorktreeHooks = {
  prepare: prepareTask,
  tearDown: tearDownTask,
  tearDownChat,
  checkBase,
  runRevision,
};
