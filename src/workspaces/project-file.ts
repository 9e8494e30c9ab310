import { join } from "node:path";
import {
  misnamed,
  MISNAMED_PROJECT_FILE,
  parseProjectFile,
  PROJECT_FILE,
  type ProjectFile,
  readProjectFile,
} from "../config/project-file.ts";
import { statOf } from "../disk/lookup.ts";
import { committedFiles } from "../git/committed.ts";
import type { Repo } from "../git/git.ts";
import { branchRef, currentBranch } from "../git/refs.ts";

/** The project file of `base`. Where that is checked out, its uncommitted edits count. */
export async function projectFileOn(repo: Repo, base: string): Promise<ProjectFile | undefined> {
  const names = [PROJECT_FILE, MISNAMED_PROJECT_FILE];
  const isPresent = names.some((name) => statOf(join(repo.path, name)));
  const checkedOut = isPresent && await currentBranch(repo) === base && readProjectFile(repo.path);
  if (checkedOut) return checkedOut;
  const committed = await committedFiles(repo, branchRef(base), names);
  const bytes = committed.get(PROJECT_FILE);
  if (bytes) return parseProjectFile(`${base}:${PROJECT_FILE}`, bytes);
  if (committed.size > 0) throw misnamed(`${base}:${MISNAMED_PROJECT_FILE}`);
  // A file that git does not track is there on every branch.
  const isUntracked = isPresent &&
    (await repo.must(["ls-files", "--", ...names])).text === "";
  return isUntracked ? readProjectFile(repo.path) : undefined;
}
