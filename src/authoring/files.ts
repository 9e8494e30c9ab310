import { basename, join } from "node:path";
import { conflict, invalid, messageOf, notFound } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Written } from "../contract/workflows.ts";
import { readUserFile } from "../disk/user-file.ts";
import { type Entry, PROJECT_WORKFLOWS } from "../registry/entry.ts";
import type { ProjectRef, Registry } from "../registry/registry.ts";
import { SLUG } from "../workflow/language/key.ts";
import { syntaxFault } from "../workflow/language/scalars.ts";

const FILE_MODE = 0o644;

/** Where a new workflow goes: among the project's if there is one, else the global ones. */
export function newFilePath(name: string, globalDir: string, project?: ProjectRef): string {
  const fault = syntaxFault(name, SLUG);
  if (fault) throw invalid(`the name ${fault}`, { field: "name" });
  return join(project ? join(project.path, PROJECT_WORKFLOWS) : globalDir, `${name}.yaml`);
}

/** The entries of the project's own scope, or of the global one. */
export function scopeEntries(registry: Registry, project?: ProjectRef): Entry[] {
  return registry.list(project).filter(({ scope }) => scope === (project ? "project" : "global"));
}

export function assertNameFree(name: string, scope: readonly Entry[]): void {
  const file = scope.find((entry) => entry.name === name)?.file;
  if (!file) return;
  throw conflict(`a workflow named "${name}" already exists in ${file}`, {
    details: { file, name },
    hint: `Choose another name, or edit ${basename(file)}`,
  });
}

/** Writes a file that declares `name` among `scope`, and never over anything. */
export function writeNewFile(
  file: string,
  content: Uint8Array,
  name: string,
  scope: readonly Entry[],
): void {
  assertNameFree(name, scope.filter((entry) => entry.file !== file));
  try {
    Deno.mkdirSync(join(file, ".."), { recursive: true });
  } catch (cause) {
    throw invalid(`cannot make the directory for ${file}: ${messageOf(cause)}`, { cause });
  }
  try {
    Deno.writeFileSync(file, content, { createNew: true, mode: FILE_MODE });
  } catch (cause) {
    if (!(cause instanceof Deno.errors.AlreadyExists)) {
      throw invalid(`cannot write ${file}: ${messageOf(cause)}`, { cause });
    }
    throw conflict(`${file} already exists`, {
      details: { file },
      field: "name",
      hint: "Choose another name, or edit that file",
    });
  }
}

/** What the registry makes of a file that was just written. */
export function written(registry: Registry, file: string, project?: ProjectRef): Written {
  const entry = scopeEntries(registry, project).find((each) => each.file === file);
  if (!entry) throw conflict(`${file} was removed just after it was written`);
  const { name, version = "", errors, warnings } = entry;
  return { name, scope: project ? "project" : "global", file, version, errors, warnings };
}

export function requireEntry(registry: Registry, name: string, project?: ProjectRef): Entry {
  const entry = registry.find(name, project);
  if (entry) return entry;
  const names = registry.list(project).map((known) => known.name);
  throw notFound(`workflow "${name}" not found${didYouMean(name, names)}`, {
    hint: "List the workflows with: vincent workflow ls",
  });
}

/** An entry's content exactly as it is stored. */
export function bytesOf({ file, source }: Entry): Uint8Array {
  if (!file) return new TextEncoder().encode(source);
  const read = readUserFile(file);
  if (read.ok) return read.bytes;
  throw invalid(`${file}: ${read.message}`, { details: { file } });
}
