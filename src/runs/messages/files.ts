// Attached files. They are kept among their owner's transcripts, and so backed up and deleted alike.
import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Image } from "../../agents/run-types.ts";
import { invalid } from "../../base/errors.ts";
import { tailBytes } from "../../base/text.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { unlessNotFound } from "../../disk/absent.ts";
import { writeAtomically } from "../../disk/write.ts";
import type { AttachedFile } from "../../store/messages.ts";
import type { Owner } from "../../store/runs.ts";
import { chatFolder } from "../../workspaces/workspace.ts";

const IMAGE_SIGNATURES = Object.entries({
  "image/png": /^89504e47/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
});

/** Models take 5 MB of base64. An agent can still open a larger image, and scale it down. */
const IMAGE_BYTES = 3_750_000;

export function storeUpload(dirs: Dirs, givenName: string, content: Uint8Array) {
  const [id, name] = [crypto.randomUUID(), plainName(givenName)];
  Deno.mkdirSync(join(paths(dirs).uploads, id), { recursive: true, mode: 0o700 });
  Deno.writeFileSync(join(paths(dirs).uploads, id, name), content, { mode: 0o600 });
  return { id, name, bytes: content.length };
}

/** One that every system, a backup and an agent's list of files can hold. */
function plainName(given: string): string {
  const name = given.split(/[\\/]/).at(-1)!.replace(/[\p{C}:*?"<>|,]/gu, "_").trim();
  return tailBytes(name, 200).replace(/^\.*$/, "file");
}

/** Copies uploads to their owner, through to the disk. */
export function keepUploads(dirs: Dirs, owner: Owner, ids: readonly string[]): AttachedFile[] {
  const { uploads, transcripts } = paths(dirs);
  const named = [...new Set(ids)].map((id) => ({ id, name: nameOfUpload(join(uploads, id)) }));
  return named.map(({ id, name }) => {
    const content = Deno.readFileSync(join(uploads, id, name));
    const path = `${owner.task_id ?? chatFolder(owner.chat_id!)}/files/${id}/${name}`;
    Deno.mkdirSync(dirname(join(transcripts, path)), { recursive: true, mode: 0o700 });
    writeAtomically(join(transcripts, path), content, 0o600);
    const start = Buffer.from(content.subarray(0, 12)).toString("hex");
    const [image] = IMAGE_SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
    return { name, path, bytes: content.length, image };
  });
}

export function dropUploads(dirs: Dirs, ids: readonly string[]): void {
  for (const id of ids) rmSync(join(paths(dirs).uploads, id), { recursive: true, force: true });
}

function nameOfUpload(folder: string): string {
  const [entry] = unlessNotFound(() => [...Deno.readDirSync(folder)]) ?? [];
  if (entry) return entry.name;
  throw invalid(`there is no upload ${basename(folder)}`, {
    hint: "An upload serves one request, within a day. Attach the file again.",
  });
}

/**
 * Copies files into a worktree's git directory, which sandboxes and containers can read, and which
 * no diff or check looks at.
 */
export function provideFiles(dirs: Dirs, gitDir: string, files: readonly AttachedFile[]) {
  const provided = files.map((file) => {
    const kept = join(paths(dirs).transcripts, file.path);
    const path = join(gitDir, "vincent-files", basename(dirname(kept)), file.name);
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.copyFileSync(kept, path);
    return { ...file, path };
  });
  const images = provided.flatMap(({ path, bytes, image: mediaType }): Image | [] =>
    mediaType && bytes <= IMAGE_BYTES
      ? { path, mediaType, base64: Buffer.from(Deno.readFileSync(path)).toString("base64") }
      : []
  );
  return { paths: provided.map(({ path }) => path), images };
}
