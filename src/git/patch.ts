// Patches of any size. Git writes each to a file, from which it is streamed or abridged.
import { streamOf } from "../base/bytes.ts";
import { lineBatches } from "../base/lines.ts";
import { KIB, MIB } from "../base/text.ts";
import type { FilePart, Spool } from "../disk/spool.ts";
import type { Comparison } from "./apply-change.ts";
import { forEachLine, outputOf } from "./content.ts";
import { type Repo, TIMEOUTS } from "./git.ts";

/** One part of a patch. With `folder`, its paths are as if the repository lay there. */
export interface Stretch extends Comparison {
  repo: Repo;
  folder?: string;
}

/** To count or abridge, a larger file is not compared: git would take several times its size. */
const HUGE_BYTES = 10 * MIB;
export const PASS_OVER_HUGE = { "core.bigFileThreshold": String(HUGE_BYTES) };

const FILE_BYTES = 2 * MIB;
/** For new files, and again for all others, so that a folder of litter hides no edit. */
const BUDGET_BYTES = 4 * MIB;

// Plumbing commands ignore most of the user's diff settings; these are the rest.
const FLAGS = ["-r", "--find-renames", "--ignore-submodules=none"];
const CONFIG = {
  "core.abbrev": "auto",
  "diff.indentHeuristic": "true",
  "diff.renameLimit": "1000",
  "diff.suppressBlankEmpty": "false",
};

/** A patch that `git apply` accepts: of every file, or of the one at `path`. */
export async function wholePatch(stretches: readonly Stretch[], path?: string) {
  using opened = new DisposableStack();
  const files: Deno.FsFile[] = [];
  for (const stretch of stretches) {
    const pathspecs = await pathspecsFor(stretch, path);
    if (pathspecs) files.push(opened.use(await written(stretch, { pathspecs })));
  }
  const chunks = (async function* () {
    for (const file of files) yield* chunksOf(file);
  })();
  return streamOf(chunks, opened.move());
}

/**
 * The same patch for reading, which is added to `spool`. A file that is left out keeps its heading,
 * and has the line `Omitted BYTES +ADDED -REMOVED` in place of its changes. A huge one has no counts.
 */
export async function abridgedPatch(
  spool: Spool,
  stretches: readonly Stretch[],
  { path, room = newRoom() }: { path?: string; room?: Room } = {},
): Promise<FilePart> {
  const start = spool.content.size;
  const encoder = new TextEncoder();
  for (const stretch of stretches.filter(({ from, to }) => from !== to)) {
    const pathspecs = await pathspecsFor(stretch, path);
    if (!pathspecs) continue;
    const huge = await hugeBlobs(stretch);
    // Asked for binary patches, git would write a huge file out as one.
    using file = await written(stretch, { pathspecs, passesOver: huge.size > 0 });
    for await (const section of sectionsOf(file)) {
      spool.write(encoder.encode(abridged(section, huge, room)));
    }
  }
  return spool.content.slice(start);
}

type Room = ReturnType<typeof newRoom>;

/** What is left of a budget, which several patches can share. */
export function newRoom() {
  return { added: BUDGET_BYTES, changed: BUDGET_BYTES };
}

/** Where the file at `path` was before it was renamed, if it was. */
export async function formerPath(repo: Repo, { from, to }: Comparison, path: string) {
  const args = ["diff-tree", ...FLAGS, "-z", "--name-status", "--diff-filter=R", from, to, "--"];
  const { text } = await repo.must(args, { config: CONFIG, timeoutMs: TIMEOUTS.worktree });
  return [...text.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].find((move) => move[2] === path)?.[1];
}

/** Undefined if `path` lies outside the stretch's folder. */
async function pathspecsFor(stretch: Stretch, path?: string): Promise<string[] | undefined> {
  if (path === undefined) return [];
  const prefix = stretch.folder ? `${stretch.folder}/` : "";
  if (!path.startsWith(prefix)) return undefined;
  const own = path.slice(prefix.length);
  const former = await formerPath(stretch.repo, stretch, own);
  return [own, ...former ? [former] : []].map((name) => `:(literal)${name}`);
}

async function written(
  { repo, from, to, folder }: Stretch,
  { pathspecs, passesOver }: { pathspecs: string[]; passesOver?: boolean },
): Promise<Deno.FsFile> {
  // The lines that tell of a rename take no prefix.
  const under = folder
    ? [`--src-prefix=a/${folder}/`, `--dst-prefix=b/${folder}/`, "--no-renames"]
    : [];
  const path = await Deno.makeTempFile({ prefix: "vincent-patch-" });
  try {
    const output = ["--patch", ...passesOver ? [] : ["--binary"], `--output=${path}`];
    await repo.must(["diff-tree", ...FLAGS, ...output, ...under, from, to, "--", ...pathspecs], {
      config: { ...CONFIG, ...passesOver && PASS_OVER_HUGE },
      timeoutMs: TIMEOUTS.worktree,
    });
    return await Deno.open(path);
  } finally {
    await Deno.remove(path);
  }
}

async function* chunksOf(file: Deno.FsFile): AsyncGenerator<Uint8Array> {
  for (;;) {
    const buffer = new Uint8Array(64 * KIB);
    const count = await file.read(buffer);
    if (count === null) return;
    yield buffer.subarray(0, count);
  }
}

/** The sizes of the blobs, on either side, that are too large to compare. */
async function hugeBlobs({ repo, from, to }: Stretch): Promise<Map<string, number>> {
  let blobs = "";
  await forEachLine(outputOf(repo, ["diff-tree", "-r", "--no-renames", from, to, "--"]), (line) => {
    for (const blob of line.split(" ", 4).slice(2)) if (/[^0]/.test(blob)) blobs += `${blob}\n`;
  });
  const huge = new Map<string, number>();
  const check = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"];
  await forEachLine(outputOf(repo, check, blobs), (line) => {
    const [blob = "", size] = line.split(" ");
    if (Number(size) > HUGE_BYTES) huge.set(blob, Number(size));
  });
  return huge;
}

/** One file's part of a patch. `body` stops growing once it is too long to show. */
interface Section {
  head: string[];
  body: string[];
  bytes: number;
  added: number;
  removed: number;
}

async function* sectionsOf(file: Deno.FsFile): AsyncGenerator<Section> {
  let section: Section | undefined;
  for await (const lines of lineBatches(chunksOf(file))) {
    for (const line of lines) {
      if (section && !line.startsWith("diff --git ")) {
        addLine(section, line);
        continue;
      }
      if (section) yield section;
      section = { head: [line], body: [], bytes: 0, added: 0, removed: 0 };
    }
  }
  if (section) yield section;
}

function addLine(section: Section, line: string): void {
  const isInHead = section.bytes === 0 && !/^(@@ |GIT binary patch|Binary files )/.test(line);
  if (isInHead) return void section.head.push(line);
  if ((section.bytes += line.length + 1) <= FILE_BYTES) section.body.push(line);
  // No line of a binary patch starts with either.
  if (line[0] === "+") section.added++;
  if (line[0] === "-") section.removed++;
}

function abridged(section: Section, huge: Map<string, number>, room: Room): string {
  const { head, body, bytes, added, removed } = section;
  const text = (lines: string[]) => [...head, ...lines, ""].join("\n");
  if (body[0]?.startsWith("Binary files ")) {
    const [, ...ids] = /^index (\w+)\.\.(\w+)/m.exec(head.join("\n")) ?? [];
    const sizes = [...huge].filter(([blob]) => ids.some((id) => blob.startsWith(id)))
      .map(([, size]) => size);
    if (sizes.length > 0) return text([`Omitted ${Math.max(...sizes)}`]);
  }
  const kind = head.some((line) => line.startsWith("new file ")) ? "added" : "changed";
  if (bytes <= Math.min(FILE_BYTES, room[kind])) {
    room[kind] -= bytes;
    return text(body);
  }
  const isBinary = !body[0]?.startsWith("@@ ");
  return text([`Omitted ${bytes} ${isBinary ? "binary" : `+${added} -${removed}`}`]);
}
