import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { Layout, Mount } from "./rules.ts";

/**
 * The arguments that go before a program's own. What is mounted in place of a path is made in
 * `folder`. Processes and the network stay shared, and nothing ends with bubblewrap, so that a later
 * step can reach a server and trust its pid file.
 */
export async function bubblewrapArgs({ mounts, links }: Layout, folder: string): Promise<string[]> {
  const empty = join(folder, "empty");
  await Deno.writeTextFile(empty, "");
  const argsOf = async ({ path, access, isDirectory }: Mount, index: number) => {
    switch (access) {
      case "write":
        return ["--dev-bind-try", path, path];
      case "read":
        return ["--ro-bind-try", path, path];
      case "hidden":
        return isDirectory ? ["--tmpfs", path] : ["--ro-bind", empty, path];
      case "copy": {
        const copy = join(folder, `copy-${index}`);
        await cp(path, copy, { recursive: true, verbatimSymlinks: true });
        return ["--bind", copy, path];
      }
    }
  };
  const [root, ...others] = await Promise.all(mounts.map(argsOf));
  const hidden = mounts.filter(({ access, isDirectory }) => access === "hidden" && isDirectory);
  return [
    ...root!,
    // A sandbox within this one, such as a browser's, writes to /proc.
    ...mounts[0]!.access === "read"
      ? ["--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc"]
      : [],
    ...others.flat(),
    ...links.flatMap(({ path, target }) => ["--symlink", target, path]),
    // Or what is written there would be lost without a word.
    ...hidden.flatMap(({ path }) => ["--remount-ro", path]),
  ];
}
