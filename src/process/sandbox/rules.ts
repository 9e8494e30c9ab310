// What a sandbox lets a program do with each path. The rule with the longest path decides.
import { basename, dirname, join } from "node:path";

export type Access =
  | "write"
  | "read"
  | "hidden"
  /** The program gets a copy to do with as it likes. */
  | "copy";

export interface Rule {
  path: string;
  /** `protect` is `read`, unless the path is hidden. */
  access: Access | "protect";
}

/** A rule for a real path that exists. */
export interface Mount {
  path: string;
  access: Access;
  isDirectory: boolean;
}

export interface Layout {
  /** Outermost first, beginning with the root. */
  mounts: Mount[];
  /** Symbolic links that rules name, and that a hidden folder would take away. */
  links: { path: string; target: string }[];
}

/** Of two rules for one path, the later wins. One for a path that is not there is dropped. */
export async function layOut(root: "write" | "read", rules: readonly Rule[]): Promise<Layout> {
  const found = (await Promise.all(rules.map(locate))).filter((rule) => rule !== undefined);
  const mounts: Mount[] = [{ path: "/", access: root, isDirectory: true }];
  const latest = new Map(found.map((rule) => [rule.path, rule]));
  for (const rule of [...latest.values()].sort((a, b) => a.path.length - b.path.length)) {
    const { path, isDirectory } = rule;
    const around = accessAt(mounts, path);
    const access = rule.access === "protect" ? "read" : rule.access;
    const wouldReveal = around === "hidden" && ["protect", "copy"].includes(rule.access);
    // A needless mount does harm, as no file can be renamed or linked across one.
    if (access !== around && !wouldReveal) mounts.push({ path, access, isDirectory });
  }
  const lost = found.filter(({ named, path }) =>
    named !== path && accessAt(mounts, named) === "hidden"
  );
  const targets = new Map(lost.map(({ named, path }) => [named, path]));
  return { mounts, links: [...targets].map(([path, target]) => ({ path, target })) };
}

function accessAt(mounts: readonly Mount[], path: string): Access {
  return mounts.findLast((mount) => join(path, "/").startsWith(join(mount.path, "/")))!.access;
}

async function locate(rule: Rule) {
  try {
    const path = await Deno.realPath(rule.path);
    const named = join(await Deno.realPath(dirname(rule.path)), basename(rule.path));
    return { ...rule, path, named, isDirectory: (await Deno.stat(path)).isDirectory };
  } catch {
    return undefined;
  }
}
