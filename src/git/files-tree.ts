import { NO_HOOKS, type Repo, TIMEOUTS } from "./git.ts";
import { withIndexCopy } from "./index-copy.ts";

const SLOW = { timeoutMs: TIMEOUTS.worktree };

/** Every file that is not ignored, committed or not, as a tree. The index is left alone. */
export function filesAsTree(worktree: Repo): Promise<string> {
  return withIndexCopy(worktree, async (env) => {
    const config = { ...NO_HOOKS, "core.safecrlf": "false", "core.splitIndex": "false" };
    // Exit 1 is a path that git cannot hold, such as a nested repository with no commit.
    await worktree.ask(["add", "--all", "--ignore-errors"], { ...SLOW, env, config });
    return (await worktree.must(["write-tree"], { env, config })).text;
  });
}
