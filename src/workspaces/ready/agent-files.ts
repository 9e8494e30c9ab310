// The instructions and settings that an agent would find in the checkout, although git ignores them.
import { basename, join } from "node:path";
import { KeyedLock } from "../../base/lock.ts";
import { entryAt } from "../../disk/lookup.ts";
import { type Repo, TIMEOUTS } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { copyIgnored } from "./included.ts";

const IN_ANY_FOLDER = /^(CLAUDE(\.local)?|AGENTS(\.override)?|GEMINI|QWEN)\.md$/;

// Claude Code reads `.claude/settings.local.json` from the checkout by itself.
const AT_THE_TOP = Object.entries({
  "": ".mcp.json .cursorrules opencode.json opencode.jsonc",
  ".agents/": "skills",
  ".claude/": "CLAUDE.md settings.json rules skills commands agents hooks",
  ".codex/": "config.toml",
  ".cursor/": "mcp.json cli.json rules skills commands",
  ".gemini/": "settings.json",
  ".github/": "copilot-instructions.md instructions",
  ".qwen/": "settings.json",
}).flatMap(([folder, names]) => names.split(" ").map((name) => folder + name));

const DONE = "VINCENT_AGENT_FILES";

/** By worktree, since the steps of a parallel group share one. */
const copying = new KeyedLock<string>();

export async function agentFilesOf(checkout: Repo, signal?: AbortSignal): Promise<string[]> {
  const ignored = async (...more: string[]) => {
    const args = ["ls-files", "--others", "--ignored", "--exclude-standard", "-z", ...more];
    const { code, entries } = await checkout.run(args, { timeoutMs: TIMEOUTS.worktree, signal });
    // A bare repository has no files.
    return code === 0 ? entries : [];
  };
  // This does not enter an ignored folder, such as node_modules.
  const outermost = await ignored("--directory");
  const isNear = (entry: string) =>
    AT_THE_TOP.some((path) => path.startsWith(entry) || entry.startsWith(path));
  const found = [
    ...outermost.filter((path) => IN_ANY_FOLDER.test(basename(path))),
    ...outermost.some(isNear) ? await ignored("--", ...AT_THE_TOP) : [],
  ];
  return [...new Set(found)].filter((path) => !path.endsWith("/"));
}

/** Once for each worktree, so that what an agent makes of its copies stands. */
export function copyAgentFiles(checkout: Repo, worktree: Repo, signal: AbortSignal) {
  return copying.run(worktree.path, async () => {
    const done = join(await gitDirOf(worktree), DONE);
    if (await entryAt(done)) return;
    await copyIgnored(checkout, worktree, await agentFilesOf(checkout, signal), signal);
    await Deno.writeTextFile(done, "");
  });
}

/** Those that a worktree has, once it has been given any. */
export async function copiedAgentFiles(worktree: Repo): Promise<string[]> {
  return await entryAt(join(await gitDirOf(worktree), DONE)) ? await agentFilesOf(worktree) : [];
}
