// Merges that are only tried, in the scratch worktree beside a task's own.
import { type Blend, blend, blendedTree, sides } from "../../git/landing/blend.ts";
import { differ } from "../../git/landing/commit.ts";
import type { Repo } from "../../git/git.ts";
import { treeOf } from "../../git/refs.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { checkOutScratch, removeScratch, scratchBeside } from "../../workspaces/scratch.ts";
import { repoOf, type WorkspaceServices } from "../../workspaces/workspace.ts";

export type Merged = { tree: string } | { conflicts: string[] };

/** Its worktree is made when first needed, and removed on disposal. */
export class Scratch implements AsyncDisposable {
  readonly repo: Repo;
  #workspace?: Workspace;

  constructor(
    private readonly services: WorkspaceServices,
    private readonly beside: Workspace,
    private readonly signal: AbortSignal,
  ) {
    this.repo = repoOf(services, beside);
  }

  /** Leaves it holding `commit` and nothing else. */
  async at(commit: string): Promise<Repo> {
    this.#workspace ??= scratchBeside(this.services, this.beside);
    await checkOutScratch(this.services, this.#workspace, commit, this.signal);
    return this.services.git.at(this.#workspace.path);
  }

  async merge(plan: Blend): Promise<Merged> {
    const { onto, commit, bases: [base, ...others] } = plan;
    if (base && others.length === 0 && !await differ(this.repo, base, onto)) {
      return { tree: await treeOf(this.repo, commit) };
    }
    const { ours, theirs } = await sides(this.repo, plan);
    const worktree = await this.at(ours);
    const conflicts = await blend(worktree, theirs);
    if (conflicts.length > 0) return { conflicts };
    return { tree: await blendedTree(worktree, { edited: false }) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#workspace) await removeScratch(this.services, this.#workspace);
  }
}
