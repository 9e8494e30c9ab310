import { scratchDir } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";

/** The oldest git that vincent supports, and 2.54 or later. `.ci/run` installs both. */
export const OLD_GIT = Deno.env.get("OLD_GIT") ?? "old-git";
export const NEW_GIT = Deno.env.get("NEW_GIT") ?? "new-git";

/** `env` for an installation whose `git` is that program. */
export function gitAs(program) {
  const directory = scratchDir();
  const path = Deno.env.get("PATH");
  const script = `#!/bin/sh\nPATH='${path}' exec '${program}' "$@"\n`;
  writeFile(`${directory.path}/git`, script, 0o755);
  return Object.assign(directory, { env: { PATH: `${directory.path}:${path}` } });
}
