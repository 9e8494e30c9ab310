// Judges one git command of an agent's. This runs in the agent's own process tree.
import { resolve } from "node:path";
import { unlessNotFound } from "../../disk/absent.ts";
import { isWithin } from "../../git/registrations.ts";
import { globalSettings, type Guarded, type GuardedRepo } from "./guarded.ts";
import { EVERY, type Intent, intentsOf } from "./intents.ts";

export type Judgement =
  | { kind: "allowed" }
  | { kind: "refused"; why: string }
  /** It is reported as done, since an install would otherwise fail over it. */
  | { kind: "skipped"; why: string };

/** Gives git's output, or nothing if it fails. */
export type Ask = (...args: string[]) => string;

interface Scene {
  guarded: Guarded;
  ask: Ask;
  env: Record<string, string>;
  /** The one that the command runs in, if it is guarded. */
  repo?: GuardedRepo;
}

const ALLOWED = { kind: "allowed" } as const;
const INSTALL_SCRIPT = /^(pre|post)?(install|prepare)$/;

export function judge(command: string, args: string[], scene: Omit<Scene, "repo">): Judgement {
  const { guarded, ask } = scene;
  const commonDir = ask("rev-parse", "--path-format=absolute", "--git-common-dir");
  const repo = guarded.repos.find((repo) => repo.commonDir === commonDir);
  const alias = ask("config", "--get", `alias.${command}`);
  const [aliased = "", ...first] = alias.split(/\s+/);
  const intents = [...intentsOf(command, args), ...intentsOf(aliased, [...first, ...args])];
  for (const intent of intents) {
    const judgement = judgeIntent(intent, { ...scene, repo });
    if (judgement.kind !== "allowed") return judgement;
  }
  return ALLOWED;
}

function judgeIntent(intent: Intent, scene: Scene): Judgement {
  if (intent.kind === "setting") return judgeSetting(intent, scene);
  const why = scene.repo && objection(intent, scene.repo, scene);
  return why ? { kind: "refused", why } : ALLOWED;
}

function objection(intent: Exclude<Intent, { kind: "setting" }>, repo: GuardedRepo, scene: Scene) {
  const { ask } = scene;
  switch (intent.kind) {
    case "stash":
      return stashObjection(intent.entry, repo, scene);
    case "remotes":
      return "the remotes are shared with the user's checkout. Fetch from a URL, or push to one, instead.";
    case "worktrees":
      return "pruning can unregister the user's own worktrees. Use `git worktree remove` on one that you added.";
    case "worktree":
      return worktreeObjection(intent.name, repo, ask);
    case "reflogs":
      return `the user's stash is a reflog too. Name your own: HEAD and ${repo.branch}.`;
    case "submodules":
      return "that would turn it off in the user's checkout too. `git rm PATH` alone removes a submodule.";
    case "write": {
      const here = ask("rev-parse", "--show-toplevel");
      const isUsers = here && ask("rev-parse", "--absolute-git-dir") === repo.commonDir;
      const isOnBase = repo.bases.includes(ask("branch", "--show-current"));
      if (isUsers || (isOnBase && resolve(here) !== repo.worktree)) {
        return `${here} is the user's checkout. Work in ${repo.worktree}.`;
      }
      return here && isOthers(here, repo) && `${here} is not yours. Work in ${repo.worktree}.`;
    }
    default: {
      const isRelative = intent.branch === "HEAD" || intent.branch.startsWith("@");
      const named = isRelative ? ask("rev-parse", "--abbrev-ref", intent.branch) : intent.branch;
      const base = repo.bases.find((base) => named === base || named === EVERY);
      if (base) return baseObjection(intent.kind, base, repo);
      return intent.kind === "move" && isOlder(named, repo, ask) &&
        `${named} was there before your work began. Leave it, or make a branch of your own from it.`;
    }
  }
}

function isOthers(path: string, { worktree, others }: GuardedRepo): boolean {
  return !isWithin(worktree, path) && others.some((folder) => isWithin(folder, path));
}

/** Git unregisters a worktree even when a sandbox keeps it from removing the files. */
function worktreeObjection(name: string, repo: GuardedRepo, ask: Ask) {
  const here = resolve(ask("rev-parse", "--show-toplevel"), ask("rev-parse", "--show-prefix"));
  const listed = ask("worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm) ?? [];
  const path = listed.find((path) => resolve(path) === realPathOf(resolve(here, name))) ??
    listed.find((path) => path.endsWith(`/${name}`));
  return path && (isOthers(path, repo) || resolve(path) === repo.worktree) &&
    `you did not add ${path} in this run. Leave it to the user.`;
}

function realPathOf(path: string): string {
  return unlessNotFound(() => Deno.realPathSync(path)) ?? path;
}

/** A branch whose reflog has expired is old too. */
function isOlder(branch: string, repo: GuardedRepo, ask: Ask): boolean {
  const ref = `refs/heads/${branch}`;
  if (branch === repo.branch || !ask("show-ref", "--verify", ref)) return false;
  const moves = ask("log", "--walk-reflogs", "--date=unix", "--format=%gd", ref, "--");
  return Number(/\{(\d+)\}$/.exec(moves)?.[1] ?? 0) < repo.begun;
}

function baseObjection(kind: "switch" | "move" | "push", base: string, { branch }: GuardedRepo) {
  return {
    switch:
      `${base} is the base branch. Stay on ${branch}: read it with \`git show ${base}:PATH\`, ` +
      `take it in with \`git merge ${base}\`, or look at it with \`git switch --detach ${base}\`.`,
    move:
      `${base} is the base branch, which moves when the user lands your work. Commit to ${branch}.`,
    push:
      `${base} is the base branch, which moves when the user lands your work. Push ${branch} instead.`,
  }[kind];
}

/** Every worktree has the same stash. An entry names the branch that it was made on. */
function stashObjection(entry: string | undefined, repo: GuardedRepo, { ask, guarded }: Scene) {
  const current = ask("branch", "--show-current") || "(no branch)";
  const entries = ask("stash", "list", "--format=%H %gd %ct %s").split("\n").flatMap((line) => {
    const [, commit, name, time, branch] =
      /^(\w+) (\S+) (\d+) (?:(?:WIP on|On) (.+?): )?/.exec(line) ?? [];
    const isOwn = branch === repo.branch || (branch === current && Number(time) >= guarded.since);
    return commit ? [{ commit, name, isOwn }] : [];
  });
  const wanted = entry && ask("rev-parse", "--verify", "--quiet", entry);
  const others = entries.find(({ commit, isOwn }) => !isOwn && (!entry || commit === wanted));
  if (!others) return undefined;
  const own = entries.find(({ isOwn }) => isOwn);
  return `${others.name} is not yours: the user and other tasks share this stash. ` +
    (own
      ? `Name your own, which is now ${own.name}.`
      : "You have no entry in it; commit to set work aside.");
}

function judgeSetting({ key, file }: Intent & { kind: "setting" }, scene: Scene): Judgement {
  const isOfOwnBranch = key.startsWith("branch.") && file === "--local" &&
    !scene.repo?.bases.some((base) => key.startsWith(`branch.${base}.`));
  if (isOfOwnBranch || !isShared(file, scene)) return ALLOWED;
  const what = `${key || "that setting"} is shared with the user's checkout`;
  const isInstall = INSTALL_SCRIPT.test(scene.env.npm_lifecycle_event ?? "");
  if (isInstall || key.toLowerCase() === "core.hookspath") {
    return { kind: "skipped", why: `${what}, and is left as it is.` };
  }
  return {
    kind: "refused",
    why: `${what}. Set it for one command: git -c ${key || "KEY"}=VALUE …`,
  };
}

function isShared(file: string, { guarded, repo, env, ask }: Scene): boolean {
  if (file === "--system") return !env.GIT_CONFIG_SYSTEM;
  if (file === "--global") return globalSettings(env)[0] === guarded.settings[0];
  if (file === "--worktree") {
    return !!repo && ask("rev-parse", "--absolute-git-dir") === repo.commonDir;
  }
  if (file === "--local") return !!repo;
  const shared = [
    ...guarded.settings,
    ...guarded.repos.map(({ commonDir }) => `${commonDir}/config`),
  ];
  return shared.some((path) => resolve(path) === resolve(file));
}
