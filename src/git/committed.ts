import type { Repo } from "./git.ts";

/** The content of those `paths` that are files in `revision`, or links to files there. */
export async function committedFiles(
  repo: Repo,
  revision: string,
  paths: readonly string[],
): Promise<Map<string, Uint8Array>> {
  const stdin = paths.map((path) => `${revision}:${path}\n`).join("");
  const { bytes } = await repo.must(["cat-file", "--batch", "--follow-symlinks"], { stdin });
  const found = new Map<string, Uint8Array>();
  let at = 0;
  for (const path of paths) {
    const start = bytes.indexOf(0x0a, at) + 1;
    const header = new TextDecoder().decode(bytes.subarray(at, start));
    // Every answer but "missing" has a body, be it only where a broken link points.
    const [, type, size] = /(\w+) (\d+)\n$/.exec(header) ?? [];
    if (type === "blob") found.set(path, bytes.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return found;
}

/** The names at the top of `revision`; none if there is no such revision. */
export async function topNames(repo: Repo, revision: string): Promise<Set<string>> {
  const listed = await repo.run(["ls-tree", "--name-only", "-z", revision]);
  return new Set(listed.code === 0 ? listed.entries : []);
}
