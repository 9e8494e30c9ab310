// From the worktree to its pod: one pack, which also holds the script that applies it.
import { isAbsolute, join } from "node:path";
import { shellWord } from "../../base/text.ts";
import { removeTree } from "../../disk/tree.ts";
import type { Repo } from "../../git/git.ts";
import { fallbackIdentity } from "../../git/identity.ts";
import { gitDirOf } from "../../git/progress.ts";
import { branchRef } from "../../git/refs.ts";
import { commonDirOf } from "../../git/registrations.ts";
import type { Pod } from "../../process/cluster/pod.ts";
import { INSTALL } from "../../process/cluster/scripts.ts";
import type { Carried } from "./carried.ts";
import type { Hooks } from "./hooks.ts";
import { GLOBAL_IGNORE, INCLUDED_INDEX, RECEIVE, RESTORE_SESSIONS } from "./scripts.ts";
import { fileChanges, isSameCheckout, listing, NONE, type State, WRITING } from "./state.ts";

export interface Shipment {
  branch: string;
  /** What the pod was last known to have. A new one has nothing. */
  from?: State;
  to: State;
  isIndexChanged: boolean;
  /** Other refs to set, and the ids of those that the pod has. */
  refs: [name: string, id: string][];
  knownIds: string[];
  carried: Carried[];
  hooks: Hooks;
}

/** Gives the pod's environment. */
export async function ship(worktree: Repo, pod: Pod, shipment: Shipment, signal?: AbortSignal) {
  const { from, to, refs, knownIds, carried } = shipment;
  const gitDir = await gitDirOf(worktree);
  const objects = await Deno.makeTempDir({ prefix: "vincent-pack-" });
  await using _objects = { [Symbol.asyncDispose]: () => removeTree(objects) };
  // Included files may be secrets, which have no place among the repository's objects.
  const env = {
    GIT_OBJECT_DIRECTORY: objects,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(await commonDirOf(gitDir), "objects")),
  };
  const git = (args: string[], stdin: string) => worktree.must(args, { ...WRITING, env, stdin });
  const hash = ["hash-object", "-w", "--no-filters"];
  const sources = await Promise.all(carried.map((file, at) => sourceOf(file, `${objects}/l${at}`)));
  const paths = sources.map((path) =>
    `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`
  );
  const blobs = paths.length > 0 ? (await git([...hash, "--stdin-paths"], lines(paths))).lines : [];
  const index = await indexScript(worktree, shipment);
  const script = lines([
    ...from ? [] : await firstScript(worktree, shipment.hooks),
    ...carriedScript(carried.map((file, at) => ({ ...file, blob: blobs[at]! })), true),
    ...await filesScript(worktree, shipment),
    ...carriedScript(carried.map((file, at) => ({ ...file, blob: blobs[at]! })), false),
    ...refsScript(shipment),
    ...index.script,
    ...from ? [] : [RESTORE_SESSIONS],
    `keep ${to.head} ${to.files}`,
  ]);
  const scriptId = (await git([...hash, "--stdin"], script)).text;
  const wanted = [to.head, to.tip, to.staged, to.files, to.merging, ...refs.map(([, id]) => id)];
  const had = from ? [from.head, from.tip, from.files, ...knownIds] : [];
  const revisions = [scriptId, ...blobs, ...index.blobs, ...wanted, ...had.map((id) => `^${id}`)];
  const pack = await git(
    ["pack-objects", "--quiet", "--revs", "--delta-base-offset", `${objects}/out`],
    lines(revisions.filter((id) => id !== NONE)),
  );
  const args = [worktree.path, gitDir, scriptId.length > 40 ? "sha256" : "sha1", scriptId];
  const input = `${objects}/out-${pack.text}.pack`;
  return await pod.call("send the files to", RECEIVE, { args, input, signal });
}

/** A link's content is its target, which goes in the file `spare`. */
async function sourceOf({ from, entry }: Carried, spare: string): Promise<string> {
  if (!entry.isSymlink) return from;
  await Deno.writeTextFile(spare, await Deno.readLink(from));
  return spare;
}

/** Few of the user's git settings go along: a remote's address can hold a token. */
async function firstScript(worktree: Repo, hooks: Hooks): Promise<string[]> {
  const named = await worktree.run(["config", "-z", "--get-regexp", "^user\\.(name|email)$"]);
  const settings = {
    "user.email": worktree.git.env(worktree.path).EMAIL ?? "",
    ...await fallbackIdentity(worktree),
    ...Object.fromEntries(named.entries.map((entry) => entry.split("\n", 2))),
    "core.excludesFile": GLOBAL_IGNORE,
    ...hooks.setting && { "core.hooksPath": hooks.setting },
    "gc.auto": "0",
    "maintenance.auto": "false",
  };
  const set = ([key, value]: [string, unknown]) => `git config ${key} ${shellWord(String(value))}`;
  return [INSTALL, ...Object.entries(settings).map(set)];
}

/** Only what has changed here, as another run may be changing other files there. */
async function filesScript(worktree: Repo, { from, to }: Shipment): Promise<string[]> {
  if (!from) return [`git read-tree --reset -u ${to.files}`];
  const changes = await fileChanges(worktree, from.files, to.files);
  if (changes.length === 0) return [];
  const fill = (side: "before" | "after") =>
    `${piped(listing(changes, side))} GIT_INDEX_FILE=$tmp/${side} git update-index --index-info`;
  return [
    fill("before"),
    fill("after"),
    "tree=$(GIT_INDEX_FILE=$tmp/after git write-tree)",
    "GIT_INDEX_FILE=$tmp/before git read-tree --reset -u $tree",
  ];
}

/** Those outside the worktree go first, as `shallow` says how to read the history. */
function carriedScript(all: (Carried & { blob: string })[], outside: boolean): string[] {
  const files = all.filter(({ to }) => isAbsolute(to) === outside);
  const rights = ({ entry }: Carried) => entry.mode! & 0o100 ? "755" : "644";
  if (outside) return files.map((file) => `put ${rights(file)} ${file.blob} ${shellWord(file.to)}`);
  if (files.length === 0) return [];
  const entryOf = (file: typeof files[number]) =>
    `${file.entry.isSymlink ? "120000" : `100${rights(file)}`} ${file.blob}\t${file.to}`;
  const git = (items: string[], command: string) =>
    `printf '%s\\000' ${items.map(shellWord).join(" ")} | ` +
    `GIT_INDEX_FILE=${INCLUDED_INDEX} git ${command}`;
  return [
    git(files.map(entryOf), "update-index -z --index-info"),
    git(files.map(({ to }) => to), "checkout-index --force --index -z --stdin"),
  ];
}

function refsScript({ branch, from, to, refs }: Shipment): string[] {
  const own = branchRef(branch);
  const isMoved = !from || !isSameCheckout(from, to);
  const updates = [...refs.filter(([name]) => name !== own), ...isMoved ? [[own, to.tip]] : []];
  const head = to.isOnBranch
    ? `git symbolic-ref HEAD ${shellWord(own)}`
    : `git update-ref --no-deref HEAD ${to.head}`;
  const merge = to.merging === NONE
    ? 'rm -f "$GIT_DIR/MERGE_HEAD" "$GIT_DIR/MERGE_MSG"'
    : `echo ${to.merging} >"$GIT_DIR/MERGE_HEAD"`;
  return [
    `${piped(lines(updates.map((ref) => `update ${ref.join(" ")}`)))} git update-ref --stdin`,
    // What a run had left half done there has been overtaken, as by a rewind.
    ...isMoved ? [head, '(cd "$GIT_DIR"; rm -rf rebase-* sequencer CHERRY_PICK_HEAD)'] : [],
    ...to.merging === (from?.merging ?? NONE) ? [] : [merge],
  ];
}

async function indexScript(worktree: Repo, { to, isIndexChanged }: Shipment) {
  if (!isIndexChanged) return { script: [], blobs: [] };
  const refresh = "git update-index -q --unmerged --refresh >/dev/null || :";
  if (to.staged !== NONE) {
    return { script: [`git read-tree --reset ${to.staged}`, refresh], blobs: [] };
  }
  const config = { "core.quotePath": "true" };
  const entries = (await worktree.must(["ls-files", "--stage"], { config })).lines;
  return {
    script: [
      "git read-tree --empty",
      `${piped(lines(entries))} git update-index --index-info`,
      refresh,
    ],
    blobs: entries.flatMap((entry) => /^1[02]\d+ (\w+)/.exec(entry)?.[1] ?? []),
  };
}

function piped(text: string): string {
  return `printf %s ${shellWord(text)} |`;
}

function lines(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join("");
}
