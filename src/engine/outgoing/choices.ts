// What a person said of particular paths: `--include` and `--exclude`.
import { isAbsolute, join, normalize, relative, sep } from "node:path";
import { textAt } from "../../disk/lookup.ts";
import { writeAtomically } from "../../disk/write.ts";
import { changesBetween } from "../../git/changes.ts";
import { listPaths } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { foldersOf } from "../../git/ignored.ts";
import { treeWith } from "../../git/landing/commit.ts";
import { gitDirOf } from "../../git/progress.ts";
import { WorkRefused } from "./errors.ts";

/** In the worktree's git directory, so that it lasts as long as the files that it is about. */
const KEPT_OUT = "VINCENT_KEPT_OUT";

type Choice = "include" | "exclude";

export type Request = Partial<Record<Choice, string[]>>;

/** By file or folder, from the top of the repository, which is `.`. */
export type Choices = ReadonlyMap<string, Choice>;

export function readChoices(request: Request, worktreePath: string): Choices {
  const choices = new Map<string, Choice>();
  for (const choice of ["include", "exclude"] as const) {
    for (const typed of request[choice] ?? []) {
      const path = fromTop(typed, worktreePath);
      if ((choices.get(path) ?? choice) !== choice) {
        const message = `${path} is both included and excluded.`;
        throw new WorkRefused("unmatched_path", message, "Choose one");
      }
      choices.set(path, choice);
    }
  }
  return choices;
}

function fromTop(typed: string, top: string): string {
  // An unset shell variable must not come to mean everything.
  if (typed === "") return typed;
  const path = normalize(isAbsolute(typed) ? relative(top, typed) : typed);
  return path.replaceAll(sep, "/").replace(/\/$/, "");
}

/** The path itself, then each folder around it. */
function scopesOf(path: string): string[] {
  return [path, ...foldersOf(path).reverse(), "."];
}

/** The choice nearest to a file decides. */
export function choiceFor(choices: Choices, path: string): Choice | undefined {
  return scopesOf(path).map((scope) => choices.get(scope)).find(Boolean);
}

export function assertAllMatch(choices: Choices, changed: readonly string[]): void {
  const scopes = new Set(changed.flatMap(scopesOf));
  const idle = [...choices.keys()].filter((path) => !scopes.has(path));
  if (idle.length === 0) return;
  throw new WorkRefused(
    "unmatched_path",
    `The task changes nothing at ${listPaths(idle.map((path) => JSON.stringify(path)))}.`,
    "Name a file or folder of its diff, from the top of the repository and without wildcards",
  );
}

/** The tree `files`, with whatever is excluded as it was at `start`. */
export async function lessExcluded(worktree: Repo, start: string, files: string, choices: Choices) {
  const undoing = (await changesBetween(worktree, files, start))
    .filter(({ path }) => choiceFor(choices, path) === "exclude");
  return { tree: await treeWith(worktree, files, undoing), excluded: undoing.map((c) => c.path) };
}

/** What earlier pushes kept out of the pull request, unless `choices` now say otherwise. */
export async function withEarlierChoices(worktree: Repo, choices: Choices): Promise<Choices> {
  const earlier: [string, Choice][] = JSON.parse(await textAt(await keptOutFile(worktree)) ?? "[]");
  return new Map([...earlier.filter(([path]) => !choices.has(path)), ...choices]);
}

/**
 * A file that was included is on the remote, and no longer suspect. So an inclusion is kept only as
 * an exception to an exclusion: that of a folder would let tomorrow's secret in.
 */
export async function rememberChoices(worktree: Repo, choices: Choices): Promise<void> {
  const excludes = (path: string) => choices.get(path) === "exclude";
  const kept = [...choices].filter(([path]) => scopesOf(path).some(excludes));
  writeAtomically(await keptOutFile(worktree), JSON.stringify(kept), 0o644);
}

async function keptOutFile(worktree: Repo): Promise<string> {
  return join(await gitDirOf(worktree), KEPT_OUT);
}
