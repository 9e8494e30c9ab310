import { globSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { statOf } from "../../disk/lookup.ts";
import type { Rule } from "./rules.ts";

/**
 * Inside bubblewrap, root's files seem to be nobody's, and ssh refuses to start with settings that
 * are neither root's nor the user's. A copy is the user's.
 */
export async function sshRules(home: string): Promise<Rule[]> {
  const files = await Promise.all(
    [join(home, ".ssh/config"), "/etc/ssh/ssh_config"].map((file) => withIncludes(file, home)),
  );
  return files.flat().filter((path) => statOf(path)?.uid !== Deno.uid())
    .map((path) => ({ path, access: "copy" }));
}

/** Those that can be read. */
async function withIncludes(first: string, home: string): Promise<string[]> {
  const files = new Set([first]);
  const readable = [];
  for (const file of files) {
    const text = await Deno.readTextFile(file).catch(() => undefined);
    if (text === undefined) continue;
    readable.push(file);
    for (const [, list] of text.matchAll(/^[ \t]*include[ \t=]+(.+)$/gim)) {
      for (const [word, quoted] of list!.matchAll(/"([^"]*)"|\S+/g)) {
        const pattern = resolve(dirname(first), (quoted ?? word).replace(/^~(?=\/)/, () => home));
        for (const included of globSync(pattern)) files.add(included);
      }
    }
  }
  return readable;
}
