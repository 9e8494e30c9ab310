// The hooks that all of a repository's worktrees share, as something to read and to put back.
import { Buffer } from "node:buffer";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { entriesIn, entryAt, textAt } from "../disk/lookup.ts";
import { removeTree } from "../disk/tree.ts";
import { writeAtomically } from "../disk/write.ts";
import type { Repo } from "./git.ts";
import { gitDirOf } from "./progress.ts";
import { commonDirOf } from "./registrations.ts";

export type HookFile = { link: string } | { base64: string; mode: number };

export interface Hooks {
  /** The repository's own `core.hooksPath`. */
  setting?: string;
  /** By absolute path. */
  files: Record<string, HookFile>;
}

/** A larger file is a program, not a script that an installer wrote a path into. */
const MAX_BYTES = 1024 * 1024;

export async function readHooks(repo: Repo): Promise<Hooks> {
  const common = await commonDirOf(await gitDirOf(repo));
  // Most repositories have none, which the file tells without a process.
  const mayBeSet = /hookspath/i.test(await textAt(join(common, "config")) ?? "");
  const setting = mayBeSet ? await repo.ask(["config", "--local", "core.hooksPath"]) : undefined;
  const files: Hooks["files"] = {};
  for (
    const folder of [join(common, "hooks"), ...setting && isAbsolute(setting) ? [setting] : []]
  ) {
    for (const { name } of await entriesIn(folder)) {
      const file = !name.endsWith(".sample") && await readHook(join(folder, name));
      if (file) files[join(folder, name)] = file;
    }
  }
  return { setting, files };
}

async function readHook(path: string): Promise<HookFile | undefined> {
  const entry = await entryAt(path);
  if (entry?.isSymlink) return { link: await Deno.readLink(path) };
  if (!entry?.isFile || entry.size > MAX_BYTES) return undefined;
  const base64 = Buffer.from(await Deno.readFile(path)).toString("base64");
  return { base64, mode: (entry.mode ?? 0o755) & 0o777 };
}

/** A script's text, or where a link leads. */
export function textOfHook(path: string, file: HookFile): string {
  return "link" in file
    ? resolve(dirname(path), file.link)
    : Buffer.from(file.base64, "base64").toString();
}

/** With no `file`, removes it. */
export async function putHook(path: string, file: HookFile | undefined): Promise<void> {
  if (file && "base64" in file) {
    return writeAtomically(path, Buffer.from(file.base64, "base64"), file.mode);
  }
  await removeTree(path);
  if (file) await Deno.symlink(file.link, path);
}

export async function putHooksPath(repo: Repo, setting: string | undefined): Promise<void> {
  const change = setting === undefined
    ? ["--unset-all", "core.hooksPath"]
    : ["--replace-all", "core.hooksPath", setting];
  await repo.must(["config", "--local", ...change]);
}
