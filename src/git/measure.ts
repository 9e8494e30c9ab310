import type { Measured } from "../task/standing.ts";
import type { Comparison } from "./apply-change.ts";
import { type Repo, TIMEOUTS } from "./git.ts";
import { isOnBase } from "./landing/merged.ts";
import { findUnlanded, type History } from "./landing/unlanded.ts";
import { PASS_OVER_HUGE } from "./patch.ts";
import { diffOfFiles } from "./shown-diff.ts";
import { changesBetween } from "./changes.ts";

/** Of the diff that a worktree with these `files` shows. `base` is the tip of its base, if any. */
export async function measureChanges(
  worktree: Repo,
  history: History,
  { files, base }: { files: string; base?: string },
): Promise<Measured & Comparison> {
  const unlanded = await findUnlanded(worktree, history);
  const { from, to, hasLanded } = await diffOfFiles(worktree, unlanded, files);
  const size = await sizeOf(worktree, { from, to });
  const lacked = base && await worktree.must(["rev-list", "--count", base, "^HEAD", "--"]);
  const behind = lacked ? Number(lacked.text) : 0;
  const on_base = hasLanded ||
    (size.files > 0 && behind > 0 && await isOnBase(worktree, base!, { from: unlanded.from, to }));
  const excluded = unlanded.kept.at(-1)?.excluded ?? [];
  const only_excluded = !on_base && excluded.length > 0 &&
    (await changesBetween(worktree, from, to)).every(({ path }) =>
      excluded.some((left) => `${path}/`.startsWith(`${left}/`))
    );
  return { ...size, behind, on_base, only_excluded, from, to };
}

async function sizeOf(repo: Repo, { from, to }: Comparison) {
  const flags = ["-r", "--shortstat", "--find-renames", "--ignore-submodules=none"];
  const options = { timeoutMs: TIMEOUTS.worktree, config: PASS_OVER_HUGE };
  const { text } = await repo.must(["diff-tree", ...flags, from, to, "--"], options);
  const count = (what: string) => Number(new RegExp(`(\\d+) ${what}`).exec(text)?.[1] ?? 0);
  return { files: count("file"), added: count("insertion"), removed: count("deletion") };
}
