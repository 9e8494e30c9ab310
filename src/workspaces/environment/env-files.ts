// The `.env` files of a project, whose secrets its runs can print.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { parseEnv } from "node:util";
import { readUserFile } from "../../disk/user-file.ts";
import { type Secret, secretsIn } from "../../process/transcript/secrets.ts";
import type { Store } from "../../store/store.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { decodeText } from "../../yaml/encoding.ts";

const USUAL = [".env", ".env.local"];
const ENV_FILE = /^\.env|\.env$|^\.dev\.vars/i;
const EXAMPLE = /example|sample|template/i;

/** Notes which of the files that a worktree was given are such, since asking git again is slow. */
export function noteEnvFiles(store: Store, { project_id }: Workspace, included: string[]): void {
  const known = notedFiles(store, project_id);
  const found = included.filter((path) => {
    const name = posix.basename(path);
    return ENV_FILE.test(name) && !EXAMPLE.test(name) && !known.includes(path);
  });
  if (found.length > 0) store.saveNote(noteOf(project_id), JSON.stringify([...known, ...found]));
}

/** Of the checkout's files and of the worktree's, which a setup or an agent may have changed. */
export function envFileSecrets(store: Store, { project_id, path }: Workspace): Secret[] {
  const files = new Set([...USUAL, ...notedFiles(store, project_id)]);
  return [store.projects.get(project_id)!.path, path]
    .flatMap((folder) => [...files].flatMap((file) => secretsInFile(join(folder, file))));
}

function secretsInFile(path: string): Secret[] {
  // Every run looks for several, and most are absent.
  if (!existsSync(path)) return [];
  const file = readUserFile(path, { followLinks: true });
  if (!file.ok) return [];
  const decoded = decodeText(file.bytes);
  const text = decoded.ok ? decoded.text : new TextDecoder().decode(file.bytes);
  // Programs differ on whether a `#` inside a bare value begins a comment.
  const bare = text.matchAll(/^(?:export +)?(\w+)=([^\s"'`]+)/gm).map(([, ...pair]) => pair);
  return [...secretsIn(parseEnv(text)), ...secretsIn(Object.fromEntries(bare))];
}

function notedFiles(store: Store, projectId: number): string[] {
  return JSON.parse(store.note(noteOf(projectId)) ?? "[]");
}

function noteOf(projectId: number): string {
  return `env_files:${projectId}`;
}
