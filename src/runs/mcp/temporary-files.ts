import { Buffer } from "node:buffer";
import { join } from "node:path";
import type { McpFile } from "../../agents/adapter.ts";
import { messageOf } from "../../base/errors.ts";
import { KeyedLock } from "../../base/lock.ts";
import { paths } from "../../config/dirs.ts";
import { unlessAbsent } from "../../disk/absent.ts";
import { entriesIn, entryAt, textAt } from "../../disk/lookup.ts";
import { sha256 } from "../../disk/sha256.ts";
import { writeAtomically } from "../../disk/write.ts";
import type { Repo } from "../../git/git.ts";
import type { WorkspaceServices } from "../../workspaces/workspace.ts";

type Services = Pick<WorkspaceServices, "dirs" | "git" | "log">;

const IGNORE = ".gitignore";

type Original =
  | { kind: "absent" }
  | { kind: "link"; target: string }
  | { kind: "file"; base64: string; mode: number };

/** All that is needed to take a file away again. It is on disk before the worktree is touched. */
interface Receipt {
  worktree: string;
  directory: string;
  hadDirectory: boolean;
  originals: Record<string, Original>;
  /** The files among them that git tracks, and is told to overlook meanwhile. */
  tracked: string[];
}

/**
 * Files put into a worktree for the length of an agent's run. Git sees none of them, so that an
 * agent's `git add -A` commits none, and whatever they displaced is put back.
 */
export class TemporaryFiles {
  /** By receipt path: the members of a parallel group share one file. */
  readonly #users = new Map<string, number>();
  readonly #lock = new KeyedLock<string>();

  constructor(private readonly services: Services) {}

  async place(worktree: string, files: McpFile[]): Promise<AsyncDisposable> {
    const name = `${sha256(join(worktree, files[0]!.directory))}.json`;
    const path = join(paths(this.services.dirs).receipts, name);
    const count = (change: number) => {
      const users = (this.#users.get(path) ?? 0) + change;
      if (users === 0) this.#users.delete(path);
      else this.#users.set(path, users);
      return users;
    };
    const release = () =>
      this.#lock.run(path, async () => {
        if (count(-1) === 0) await settleOrWarn(this.services, path);
      });
    try {
      await this.#lock.run(path, async () => {
        // One may be left by an undoing that failed. Going on would take our file for the user's.
        if (count(1) === 1) await settle(this.services, path);
        for (const file of files) await put(this.services, path, worktree, file);
      });
    } catch (error) {
      await release();
      throw error;
    }
    return { [Symbol.asyncDispose]: release };
  }
}

/** Takes away those that a crash left. Their agents must have been ended. */
export async function restoreTemporaryFiles(services: Services): Promise<void> {
  const { receipts } = paths(services.dirs);
  for (const { name } of await entriesIn(receipts)) {
    if (name.endsWith(".json")) await settleOrWarn(services, join(receipts, name));
  }
}

async function put(services: Services, receiptPath: string, worktree: string, file: McpFile) {
  const { directory, name } = file;
  const home = join(worktree, directory);
  const entry = await entryAt(home);
  if (entry && !entry.isDirectory) throw new Error(`${home} is a file or a link, not a directory`);
  const earlier: Receipt = await receiptAt(receiptPath) ??
    { worktree, directory, hadDirectory: !!entry, originals: {}, tracked: [] };
  if (name in earlier.originals && !file.prevails) return;
  const originals = { ...earlier.originals };
  for (const each of [IGNORE, name]) originals[each] ??= await originalAt(join(home, each));
  const content = await file.content(await textAt(join(home, name)) ?? "");
  const repo = services.git.at(worktree);
  const both = [`${directory}/${IGNORE}`, `${directory}/${name}`];
  const tags = entry ? await indexTags(repo, both) : new Map<string, string>();
  const unmerged = both.find((path) => tags.get(path) === "M");
  if (unmerged) throw new Error(`${unmerged} has a merge conflict`);
  const tracked = both.filter((path) => tags.get(path) === "H");

  const receipt: Receipt = { ...earlier, originals, tracked: [...earlier.tracked, ...tracked] };
  await Deno.mkdir(paths(services.dirs).receipts, { recursive: true, mode: 0o700 });
  writeAtomically(receiptPath, JSON.stringify(receipt), 0o600);
  if (tracked.length > 0) await repo.must(["update-index", "--skip-worktree", "--", ...tracked]);
  await Deno.mkdir(home, { recursive: true });
  const ignored = originals[IGNORE]!;
  const rules = ignored.kind === "file" ? Buffer.from(ignored.base64, "base64").toString() : "";
  const ours = Object.keys(originals).map((each) => `/${each}\n`).join("");
  writeAtomically(join(home, IGNORE), `${rules}\n${ours}`, 0o644);
  writeAtomically(join(home, name), content, 0o644);
}

async function receiptAt(path: string): Promise<Receipt | undefined> {
  const text = await textAt(path);
  return text === undefined ? undefined : JSON.parse(text);
}

async function originalAt(path: string): Promise<Original> {
  const entry = await entryAt(path);
  if (!entry) return { kind: "absent" };
  if (entry.isSymlink) return { kind: "link", target: await Deno.readLink(path) };
  if (!entry.isFile) throw new Error(`${path} is not a file`);
  const base64 = Buffer.from(await Deno.readFile(path)).toString("base64");
  return { kind: "file", base64, mode: (entry.mode ?? 0o644) & 0o777 };
}

/** A receipt that cannot be settled stays, to be tried again at the next run or start. */
async function settleOrWarn(services: Services, receipt: string): Promise<void> {
  try {
    await settle(services, receipt);
  } catch (error) {
    services.log.warn("cannot put back a worktree's files", { receipt, error: messageOf(error) });
  }
}

async function settle({ git }: Services, receiptPath: string): Promise<void> {
  const receipt = await receiptAt(receiptPath);
  if (!receipt) return;
  const repo = git.at(receipt.worktree);
  if (await repo.exists()) {
    await putBack(receipt);
    if (receipt.tracked.length > 0) {
      // Should git fail, a later try must not write over what has been edited since.
      writeAtomically(receiptPath, JSON.stringify({ ...receipt, originals: {} }), 0o600);
      await watchAgain(repo, receipt.tracked);
    }
  }
  await Deno.remove(receiptPath);
}

async function watchAgain(repo: Repo, tracked: string[]): Promise<void> {
  const tags = await indexTags(repo, tracked);
  const overlooked = tracked.filter((path) => tags.get(path) === "S");
  await repo.must(["update-index", "--no-skip-worktree", "--", ...overlooked]);
}

/** For each of `files` in the index: H if it is plainly tracked, S if overlooked, M if unmerged. */
async function indexTags(repo: Repo, files: string[]): Promise<Map<string, string>> {
  const { entries } = await repo.must(["ls-files", "-t", "-z", "--", ...files]);
  return new Map(entries.map((entry) => [entry.slice(2), entry.charAt(0)]));
}

async function putBack({ worktree, directory, hadDirectory, originals }: Receipt): Promise<void> {
  const home = join(worktree, directory);
  // The agent may have left a link there, which would lead these writes out of the worktree.
  if ((await entryAt(home))?.isDirectory === false) throw new Error(`${home} is not a directory`);
  await Deno.mkdir(home, { recursive: true });
  for (const [name, original] of Object.entries(originals).reverse()) {
    const path = join(home, name);
    if (original.kind === "file") {
      writeAtomically(path, Buffer.from(original.base64, "base64"), original.mode);
      continue;
    }
    await unlessAbsent(Deno.remove(path));
    if (original.kind === "link") await Deno.symlink(original.target, path);
  }
  if (!hadDirectory && (await entriesIn(home)).length === 0) await Deno.remove(home);
}
