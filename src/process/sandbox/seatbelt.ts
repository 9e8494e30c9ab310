import type { Access, Layout } from "./rules.ts";

/**
 * The last rule that matches decides, among those that name the same operation. A hidden folder
 * keeps its metadata, which resolving a path beneath it takes. Seatbelt cannot put a copy in a
 * file's place.
 */
const VERDICTS: Record<Access, [read: string, write: string]> = {
  write: ["allow", "allow"],
  read: ["allow", "deny"],
  copy: ["allow", "deny"],
  hidden: ["deny", "deny"],
};

/** The arguments of `sandbox-exec`. Paths are parameters, so none is ever read as code. */
export function seatbeltArgs({ mounts }: Layout): string[] {
  const rules = mounts.flatMap(({ access }, index) => {
    const [read, write] = VERDICTS[access];
    const filter = `(subpath (param "PATH_${index}"))`;
    return [`(${read} file-read-data ${filter})`, `(${write} file-write* ${filter})`];
  });
  const profile = [
    "(version 1)",
    "(allow default)",
    ...rules,
    '(allow file-write* (subpath "/dev"))',
  ];
  return ["-p", profile.join("\n"), ...mounts.map(({ path }, index) => `-DPATH_${index}=${path}`)];
}
