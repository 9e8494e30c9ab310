// What a git command line would do to things that all worktrees of a repository share.

export type Intent =
  /** Applies or drops stash entries: one, or with no `entry` all of them. */
  | { kind: "stash"; entry?: string }
  /** `file` is one of git's scopes, such as `--global`, or a path. */
  | { kind: "setting"; key: string; file: string }
  | { kind: "remotes" }
  | { kind: "worktrees" }
  /** Removes or moves the worktree with this path, or whose path ends so. */
  | { kind: "worktree"; name: string }
  | { kind: "reflogs" }
  | { kind: "submodules" }
  /** Checks out `branch`, moves or deletes it, or pushes to a branch of that name. */
  | { kind: "switch" | "move" | "push"; branch: string }
  /** Changes the files, the index or the branch of the checkout that it runs in. */
  | { kind: "write" };

/** Stands for every branch. */
export const EVERY = "*";

const OWN_VALUED = [
  "-C",
  "-c",
  "--git-dir",
  "--work-tree",
  "--namespace",
  "--config-env",
  "--attr-source",
];

const WRITERS = new Set(
  ("add am apply bisect checkout checkout-index cherry-pick clean commit merge mv pull read-tree rebase reset " +
    "restore revert rm sparse-checkout switch update-index").split(" "),
);

/** Splits git's own options from its command, and that command's arguments. */
export function splitCommand(argv: readonly string[]) {
  let at = 0;
  while (argv[at]?.startsWith("-")) at += OWN_VALUED.includes(argv[at]!) ? 2 : 1;
  return { own: argv.slice(0, at), command: argv[at] ?? "", args: argv.slice(at + 1) };
}

export function intentsOf(command: string, args: readonly string[]): Intent[] {
  const write: Intent[] = WRITERS.has(command) ? [{ kind: "write" }] : [];
  return [...write, ...Object.hasOwn(READERS, command) ? READERS[command]!(args) : []];
}

type Reader = (args: readonly string[]) => Intent[];

const READERS: Record<string, Reader> = {
  stash(args) {
    const [verb = "push", first, second] = parse(args, "-m --message").words;
    if (verb === "clear") return [{ kind: "stash" }];
    if (["list", "show", "create", "store"].includes(verb)) return [];
    if (!["pop", "apply", "drop", "branch"].includes(verb)) return [{ kind: "write" }];
    const entry = (verb === "branch" ? second : first) ?? "0";
    return [{ kind: "stash", entry: entry.replace(/^\d{1,6}$/, "stash@{$&}") }, { kind: "write" }];
  },

  config(args) {
    const { words, has, valueOf } = parse(
      args,
      "-f --file --blob -t --type --default --comment --value",
    );
    const isVerb = /^(set|unset|rename-section|remove-section|edit)$/.test(words[0] ?? "");
    const reads = /^(get|list)$/.test(words[0] ?? "") ||
      args.some((arg) => arg.startsWith("--get"));
    const writes = isVerb || (words.length > 1 && !reads) ||
      has("--unset --unset-all --rename-section --remove-section -e --edit");
    if (!writes) return [];
    const scope = ["--global", "--system", "--worktree"].find(has) ?? "--local";
    return [{
      kind: "setting",
      key: words[isVerb ? 1 : 0] ?? "",
      file: valueOf("-f --file") ?? scope,
    }];
  },

  remote: (args) =>
    /^(add|remove|rm|rename|set-url|set-head|set-branches)$/.test(parse(args).words[0] ?? "")
      ? [{ kind: "remotes" }]
      : [],

  worktree(args) {
    const { words: [verb, name, start], has, valueOf } = parse(args, "-b -B --reason");
    if (verb === "prune") return has("-n --dry-run") ? [] : [{ kind: "worktrees" }];
    if (name && (verb === "remove" || verb === "move")) return [{ kind: "worktree", name }];
    if (verb !== "add" || has("-b -d --detach")) return [];
    return has("-B") ? moved([valueOf("-B")]) : switchTo(start);
  },

  checkout(args) {
    const { words, has, valueOf, paths } = parse(args, "-b -B --orphan --conflict");
    if (has("-B")) return moved([valueOf("-B")]);
    const keepsBranch = words.length > 1 || paths.length > 0 ||
      has("-b --orphan -d --detach -p --patch");
    return keepsBranch ? [] : switchTo(words[0]);
  },

  switch(args) {
    const { words, has, valueOf } = parse(
      args,
      "-c --create -C --force-create --orphan --conflict",
    );
    if (has("-c --create --orphan -d --detach")) return [];
    const reset = valueOf("-C --force-create");
    return reset ? moved([reset]) : switchTo(words[0]);
  },

  rebase(args) {
    const { words, has } = parse(args, "--onto -s --strategy -X --strategy-option -x --exec");
    return switchTo(words[has("--root") ? 0 : 1]);
  },

  branch(args) {
    const { words, has } = parse(args, "-u --set-upstream-to");
    if (words[0] && has("-u --set-upstream-to --unset-upstream")) {
      return [{ kind: "setting", key: `branch.${words[0]}.merge`, file: "--local" }];
    }
    if (has("-r --remotes")) return [];
    if (has("-d -D --delete -m -M --move")) return moved(words);
    if (has("-c -C --copy")) return moved(words.slice(-1));
    return has("-f --force") ? moved(words.slice(0, 1)) : [];
  },

  "update-ref"(args) {
    const [ref = ""] = parse(args, "-m").words;
    if (ref === "refs/stash") return [{ kind: "stash" }];
    return ref === "HEAD" ? [{ kind: "write" }] : moved([branchOf(ref)]);
  },

  "symbolic-ref"(args) {
    const branch = parse(args, "-m").words.map(branchOf)[1];
    return branch ? [{ kind: "write" }, ...switchTo(branch)] : [];
  },

  // The stash is a reflog.
  reflog(args) {
    const { words: [verb = "", ...refs], has } = parse(args);
    if (!/^(expire|delete|drop)$/.test(verb) || has("-n --dry-run")) return [];
    if (has("--all")) return [{ kind: "reflogs" }];
    return refs.filter((ref) => /^(refs\/)?stash(@|$)/.test(ref))
      .map((ref) => ref.includes("@") ? { kind: "stash", entry: ref } : { kind: "stash" });
  },

  "filter-branch"(args) {
    const { words, paths } = parse(args, "-d --subdirectory-filter");
    const isEvery = paths.includes("--all") || paths.includes("--branches");
    const named = [...words, ...paths].map(tipOf);
    return [{ kind: "write" }, ...moved(isEvery ? [EVERY] : named)];
  },

  "filter-repo"(args) {
    const { words, has } = parse(args, "--path --subdirectory-filter");
    if (has("--analyze --dry-run -h --help --version")) return [];
    return moved(has("--refs") ? words.map(tipOf) : [EVERY]);
  },

  submodule: (args) => parse(args).words[0] === "deinit" ? [{ kind: "submodules" }] : [],

  fetch: fetchesInto,
  pull: fetchesInto,

  push(args) {
    const { words: [, ...refspecs], has } = parse(args, "-o --push-option --repo --receive-pack");
    if (has("-n --dry-run")) return [];
    const targets = has("--all --branches --mirror") ? [EVERY] : refspecs.map(targetOf);
    return targets.map((branch) => ({ kind: "push", branch }));
  },
};

function fetchesInto(args: readonly string[]): Intent[] {
  return parse(args).words.slice(1).filter((refspec) => refspec.includes(":"))
    .map((refspec) => ({ kind: "move", branch: targetOf(refspec) }));
}

function moved(branches: (string | undefined)[]): Intent[] {
  return branches.flatMap((branch) => branch ? { kind: "move", branch } : []);
}

function tipOf(range: string): string {
  return branchOf(range.split("..").at(-1)!);
}

function switchTo(branch: string | undefined): Intent[] {
  return branch === undefined
    ? []
    : [{ kind: "switch", branch: branch === "-" ? "@{-1}" : branch }];
}

function targetOf(refspec: string): string {
  return branchOf(refspec.replace(/^\+/, "").split(":").at(-1)!);
}

function branchOf(ref: string): string {
  return ref.replace(/^(refs\/)?heads\//, "");
}

/** `valued` lists the options that take a value. Such lists are words with spaces between. */
function parse(args: readonly string[], valued = "") {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const takesValue = (name: string) => valued.split(" ").includes(name);
  const options = new Map<string, string | undefined>();
  const words: string[] = [];
  for (let at = 0; at < end; at++) {
    const arg = args[at]!;
    if (arg.startsWith("--")) {
      const [name = "", value] = arg.split(/=(.*)/s);
      options.set(name, value ?? (takesValue(name) ? args[++at] : undefined));
    } else if (/^-./.test(arg)) {
      for (const [index, letter] of [...arg.slice(1)].entries()) {
        const isValued = takesValue(`-${letter}`);
        options.set(`-${letter}`, isValued ? arg.slice(index + 2) || args[++at] : undefined);
        if (isValued) break;
      }
    } else words.push(arg);
  }
  const given = (names: string) => names.split(" ").find((name) => options.has(name));
  return {
    words,
    paths: args.slice(end + 1),
    has: (names: string) => given(names) !== undefined,
    valueOf: (names: string) => options.get(given(names) ?? ""),
  };
}
