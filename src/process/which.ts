import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";

type Environment = Record<string, string>;

const WINDOWS = Deno.build.os === "windows";
/** PATHEXT also lists scripts, such as .js and .vbs, that only Explorer and cmd can start. */
const STARTABLE = [".com", ".exe", ".bat", ".cmd"];

/**
 * The executable that `program` names: itself if it is a path, else the first on `env`'s PATH.
 * Relative PATH entries are passed over, so that a repository cannot supply its own `git`.
 */
export function which(program: string, env: Environment): string | undefined {
  return (WINDOWS ? windowsCandidates : posixCandidates)(program, env).find(isExecutable);
}

export function isPath(program: string): boolean {
  return program.includes("/") || (WINDOWS && program.includes("\\"));
}

function posixCandidates(program: string, env: Environment): string[] {
  if (isPath(program)) return [program];
  return (env.PATH ?? "").split(":").filter(posix.isAbsolute)
    .map((dir) => posix.join(dir, program));
}

/** The files that `program` may be on Windows, in the order in which they are tried. */
export function windowsCandidates(program: string, env: Environment): string[] {
  const list = (name: string) =>
    Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1]
      .replaceAll('"', "").split(";") ?? [];
  const files = /[\\/]/.test(program)
    ? [program]
    : list("PATH").filter(win32.isAbsolute).map((dir) => win32.join(dir, program));
  if (STARTABLE.includes(win32.extname(program).toLowerCase())) return files;
  const listed = list("PATHEXT").map((extension) => extension.toLowerCase())
    .filter((extension) => STARTABLE.includes(extension));
  const extensions = listed.length > 0 ? listed : STARTABLE;
  return files.flatMap((file) => extensions.map((extension) => file + extension));
}

function isExecutable(file: string): boolean {
  try {
    // A program from the Microsoft Store, as pwsh may be, is a link that cannot be followed.
    if (WINDOWS) return !Deno.lstatSync(file).isDirectory;
    // Most candidates are absent, and this says so without the cost of an exception.
    if (!existsSync(file)) return false;
    const { isFile, mode } = Deno.statSync(file);
    return isFile && ((mode ?? 0) & 0o111) !== 0;
  } catch {
    return false;
  }
}
