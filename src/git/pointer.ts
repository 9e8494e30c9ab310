import { join, resolve, sep } from "node:path";
import { entryAt, textAt } from "../disk/lookup.ts";

/** The git directory that a checkout's `.git` names, if that is a file. */
export async function pointerIn(checkout: string): Promise<string | undefined> {
  const file = join(checkout, ".git");
  const text = (await entryAt(file))?.isFile ? await textAt(file) : undefined;
  const target = /^gitdir: (.+?)[\r\n]*$/s.exec(text ?? "")?.[1];
  return target && resolve(checkout, target);
}

export function pointTo(checkout: string, gitDir: string): Promise<void> {
  return Deno.writeTextFile(join(checkout, ".git"), `gitdir: ${gitDir.replaceAll(sep, "/")}\n`);
}
