// Which of a task's files are more likely an accident than its work.
import { join, posix } from "node:path";
import { KIB, MIB } from "../base/text.ts";
import { statOf } from "../disk/lookup.ts";
import {
  blobsOfFiles,
  type Change,
  changesBetween,
  changesMadeBy,
  isDeletion,
} from "../git/changes.ts";
import { blobContent, type Content, forEachLine, headOf } from "../git/content.ts";
import { isEncrypted, meantToBeEncrypted } from "../git/encrypted.ts";
import type { Repo } from "../git/git.ts";
import { foldersOf } from "../git/ignored.ts";
import { CONFLICT_MARKER, countMarkers } from "../git/merge.ts";
import { changedInCountOf, filesOf, sizesOf } from "../git/objects.ts";
import { SUBMODULE_MODE } from "../git/status.ts";
import { agentFilesOf } from "./ready/agent-files.ts";
import { INCLUDE_FILE, includedFiles } from "./ready/included.ts";

const MAX_BYTES = 10 * MIB;
const LINK_MODE = "120000";
const LINK_BYTES = 4 * KIB;

const ENV_FILE = /^\.env/i;
const EXAMPLE = /[._-](examples?|sample|template|tmpl|tpl|dist|defaults|schema)([._-]|$)/i;
const KEY_FILE = /^id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?$|\.(key|p8|p12|pfx|ppk|jks|keystore)$/i;
const PEM_FILE = /\.pem$/i;

const DEPENDENCY_FOLDERS = new Set([
  "node_modules",
  "bower_components",
  "jspm_packages",
  ".pnpm-store",
  ".venv",
  "venv",
  ".tox",
  "site-packages",
  "vendor",
  "Pods",
]);

export interface Suspect {
  path: string;
  /** Follows the path in a sentence. */
  why: string;
}

interface Outgoing {
  /** The registered checkout, which has the included files. */
  checkout: Repo;
  worktree: Repo;
  /** What leaves is `tree` as against `start`, and the commits of `history`. */
  start: string;
  tree: string;
  history: string[];
  /** Other commits whose files are where the work is going already. */
  known: string[];
  /** Whether a person has included or excluded it. */
  isSettled(path: string): boolean;
  /** Passes over what is merely unfinished or broken. */
  onlyHarmful?: boolean;
}

/** What the rules go by. */
interface Facts {
  repo: Repo;
  known: Map<string, string>[];
  knownBlobs: Set<string>;
  sizes: Map<string, number>;
  /** The included files, and those of them that may have been copied, by blob. */
  included: { paths: Set<string>; byBlob: Map<string, string> };
  agentFiles: Set<string>;
  /** The files whose number of conflict markers has changed. */
  marked: Set<string>;
  /** The files that git-crypt is to encrypt. */
  secret: Set<string>;
}

/** One entry for each path, and one for the whole of a dependency folder. */
export async function findSuspects(outgoing: Outgoing): Promise<Suspect[]> {
  const { worktree, start, tree, history, isSettled } = outgoing;
  const isJudged = (change: Change) =>
    !isDeletion(change) && change.mode !== SUBMODULE_MODE && !isSettled(change.path);
  const final = (await changesBetween(worktree, start, tree)).filter(isJudged);
  const changes = [...final, ...(await changesMadeBy(worktree, history)).filter(isJudged)];
  if (changes.length === 0) return [];
  const facts = await factsOf(outgoing, changes);
  const dependencyFolderOf = dependencyFolders(changes, facts);
  const found = new Map<string, string>();
  for (const [index, change] of changes.entries()) {
    const folder = dependencyFolderOf(change);
    const path = folder ?? change.path;
    if (found.has(path) || facts.known.some((files) => files.get(path) === change.blob)) continue;
    const why = folder
      ? "is a dependency folder"
      : await harmOf(change, facts) ?? (!outgoing.onlyHarmful && await defectOf(change, facts));
    if (why) found.set(path, index < final.length ? why : `${why}, in an earlier commit`);
  }
  return [...found].map(([path, why]) => ({ path, why }));
}

async function factsOf(outgoing: Outgoing, changes: Change[]): Promise<Facts> {
  const { checkout, worktree: repo, start } = outgoing;
  const commits = [...new Set([start, ...outgoing.known])];
  const [known, sizes, included, agentFiles, marked] = await Promise.all([
    Promise.all(commits.map((commit) => filesOf(repo, commit))),
    sizesOf(repo, changes.map(({ blob }) => blob)),
    includedFiles(checkout, repo),
    agentFilesOf(checkout),
    outgoing.onlyHarmful ? [] : markedPaths(outgoing),
  ]);
  const paths = changes.map(({ path }) => path);
  const hasAttributes = [paths, ...known.map((files) => [...files.keys()])]
    .some((names) => names.some((name) => name.endsWith(".gitattributes")));
  return {
    repo,
    secret: hasAttributes ? await meantToBeEncrypted(repo, paths) : new Set(),
    known,
    knownBlobs: new Set(known.flatMap((files) => [...files.values()])),
    sizes,
    included: { paths: new Set(included), byBlob: await byBlob(checkout, included, sizes) },
    agentFiles: new Set(agentFiles),
    marked: new Set(marked),
  };
}

async function markedPaths({ worktree, start, tree, history }: Outgoing): Promise<string[]> {
  return [
    ...await changedInCountOf(worktree, CONFLICT_MARKER, start, tree),
    ...(await changesMadeBy(worktree, history, CONFLICT_MARKER)).map(({ path }) => path),
  ];
}

/** Reads only the files that could be one of the blobs, which may have lost a CR on each line. */
async function byBlob(checkout: Repo, included: string[], sizes: Map<string, number>) {
  const wanted = [...new Set(sizes.values())].filter((size) => size > 0);
  const paths = included.filter((path) => {
    // A package's files are no secret, and a task may well add the same licence.
    if (path.split("/").some((name) => DEPENDENCY_FOLDERS.has(name))) return false;
    const file = statOf(join(checkout.path, path));
    return file?.isFile && wanted.some((size) => size <= file.size && file.size <= 2 * size);
  });
  const blobs = paths.length > 0 ? await blobsOfFiles(checkout, paths) : [];
  return new Map(blobs.map((blob, index) => [blob, paths[index]!]));
}

/** Gives the outermost one around a file, unless that is tracked already. */
function dependencyFolders(changes: Change[], { known }: Facts) {
  const tracked = new Set(known.flatMap((files) => [...files.keys()].flatMap(foldersOf)));
  // A Python environment can have any name.
  const environments = new Set(changes.flatMap(({ path }) => {
    return posix.basename(path) === "pyvenv.cfg" ? [posix.dirname(path)] : [];
  }));
  return ({ path }: Change) => {
    const folder = foldersOf(path)
      .find((each) => DEPENDENCY_FOLDERS.has(posix.basename(each)) || environments.has(each));
    return folder && !tracked.has(folder) ? folder : undefined;
  };
}

/** A secret, or a file that would weigh on every clone. */
async function harmOf({ path, blob, mode }: Change, facts: Facts): Promise<string | undefined> {
  const { repo, known, knownBlobs, sizes, included } = facts;
  const content = blobContent(repo, blob);
  const earlier = known.flatMap((files) => files.get(path) ?? []);
  const isSecret = facts.secret.has(path) && mode !== LINK_MODE && sizes.get(blob)! > 0;
  if (isSecret && !await isEncrypted(content)) {
    return "is not encrypted, though .gitattributes gives it to git-crypt";
  }
  if (earlier.length === 0 && !isSecret) {
    const name = posix.basename(path);
    if (ENV_FILE.test(name) && !EXAMPLE.test(name)) return "is named like a file of secrets";
    if (KEY_FILE.test(name) || (PEM_FILE.test(name) && !await isPublicPem(content))) {
      return "is named like a private key";
    }
    if (included.paths.has(path)) return `is a file that ${INCLUDE_FILE} names`;
    if (facts.agentFiles.has(path)) return "is an agent's file that your checkout keeps out of git";
  }
  if (knownBlobs.has(blob) || mode === LINK_MODE) return undefined;
  const original = included.byBlob.get(blob);
  if (original) return `is a copy of ${original}, which ${INCLUDE_FILE} names`;
  const size = sizes.get(blob)!;
  // A file in LFS is a small pointer here.
  if (size <= MAX_BYTES) return undefined;
  if ((await sizesOf(repo, earlier)).values().some((old) => old > MAX_BYTES)) return undefined;
  return `is over 10 MB (${(size / MIB).toFixed(1)}), and not in LFS`;
}

async function isPublicPem(content: Content): Promise<boolean> {
  let [isPem, isPrivate] = [false, false];
  await forEachLine(content, (line) => {
    isPem ||= line.startsWith("-----BEGIN ");
    // A line that is too long to be seen whole could hold anything.
    isPrivate ||= line.includes("PRIVATE KEY") || line.length > 16 * KIB;
  });
  return isPem && !isPrivate;
}

/** A link out of the repository, or an unfinished merge. */
async function defectOf({ path, blob, mode }: Change, facts: Facts): Promise<string | undefined> {
  const { repo, known, knownBlobs, marked } = facts;
  if (mode === LINK_MODE) {
    const target = await headOf(blobContent(repo, blob), LINK_BYTES);
    const leaves = /^([\\/]|[a-z]:)/i.test(target) ||
      /^\.\.(\/|$)/.test(posix.join(posix.dirname(path), target));
    return leaves ? `is a link that leaves the repository, to ${target}` : undefined;
  }
  if (!marked.has(path) || knownBlobs.has(blob)) return undefined;
  const markersIn = (each?: string) => each ? countMarkers(blobContent(repo, each)) : 0;
  const before = await Promise.all(known.map((files) => markersIn(files.get(path))));
  return await markersIn(blob) > Math.max(...before) ? "has conflict markers" : undefined;
}
