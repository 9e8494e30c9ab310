import { join } from "node:path";
import type { Dirs } from "../../config/dirs.ts";

// What an archive holds. Archives outlive builds, so nothing here may be renamed or dropped.

export const MANIFEST = "manifest.json";
export const DATABASE = "vincent.db";
export const TRANSCRIPTS = "transcripts";

/** The key of a note that only an archive's database has, until a daemon takes it for its own. */
export const COPY_NOTE = "backed_up_at";

export interface Manifest {
  vincent_version: string;
  schema_version: number;
  created_at: string;
}

/** A file or a tree that is backed up whole. */
interface Part {
  /** Its name in the archive. */
  name: string;
  type: "file" | "directory";
}

/** The database comes last, so that a restore that is cut short leaves none. */
export const PARTS: readonly Part[] = [
  { name: TRANSCRIPTS, type: "directory" },
  { name: "config/config.yaml", type: "file" },
  { name: "config/workflows", type: "directory" },
  { name: "config/triggers", type: "directory" },
  { name: "config/trigger-scripts", type: "directory" },
  { name: "scratch", type: "directory" },
  { name: DATABASE, type: "file" },
];

/** Where the entry called `name` belongs in an installation. */
export function placeOf(name: string, dirs: Dirs): string {
  const [first, ...rest] = name.split("/");
  return first === "config" ? join(dirs.config, ...rest) : join(dirs.data, name);
}

/** Why an archive may not hold this entry. A directory's `name` has no final slash. */
export function entryFault(name: string, type: string): string | undefined {
  if (type !== "file" && type !== "directory") {
    return `is a ${type}, not a regular file or a directory`;
  }
  const isPlain = (segment: string) => !/^\.{0,2}$|[\\\0]/.test(segment);
  if (!name.split("/").every(isPlain)) return "has a path that could lead outside the installation";
  const holds = (part: Part) =>
    name === part.name
      ? type === part.type
      : part.type === "directory" && name.startsWith(`${part.name}/`);
  if (PARTS.some(holds) || (name === "config" && type === "directory")) return undefined;
  return "does not belong in a backup";
}

/** Private, and executable if it was. */
export function fileMode(original: number | null | undefined): number {
  return (original ?? 0) & 0o100 ? 0o700 : 0o600;
}

export function parseManifest(text: string): Manifest | undefined {
  try {
    const { vincent_version, schema_version, created_at } = JSON.parse(text);
    const isWhole = typeof vincent_version === "string" && typeof created_at === "string" &&
      Number.isInteger(schema_version) && schema_version > 0 && !isNaN(Date.parse(created_at));
    return isWhole ? { vincent_version, schema_version, created_at } : undefined;
  } catch {
    return undefined;
  }
}

/** RFC 3339 in UTC with nine fractional digits. */
export function preciseTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace("Z", "000000Z");
}
