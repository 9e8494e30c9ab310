// How Deno is started to run vincent. The build and the running program both read this.

const LOOPBACK = ["127.0.0.0/8", "[::1]", "localhost"];
const GITHUB = ["github.com", "api.github.com", "*.githubusercontent.com"];
const CONTAINER_BRIDGES = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];

export const PERMISSION_FLAGS = [
  "--no-prompt",
  "--allow-read",
  "--allow-write",
  "--allow-env",
  "--allow-run",
  "--allow-sys",
  `--allow-net=${[...LOOPBACK, ...GITHUB, ...CONTAINER_BRIDGES].join(",")}`,
  "--deny-import",
];

/** Left alone, V8 lets a burst of output leave 200 MB of garbage before it collects any. */
const HEAP_FLAG =
  "--v8-flags=--max-semi-space-size=4,--initial-old-space-size=24,--heap-growing-percent=50";

/** A bundle is complete, and must not pick up the settings of a project that it runs in. */
export const BUNDLE_FLAGS = ["--no-config", "--no-lock", "--no-remote", "--no-npm", HEAP_FLAG];

/** Left alone, Deno puts a fake `node` on our children's PATH and asks its makers for updates. */
export const RUNTIME_SETTINGS = { DENO_DISABLE_NODE_SHIM: "1", DENO_NO_UPDATE_CHECK: "1" };

/**
 * Whoever overrides the variable NAME at launch keeps the user's own in this prefix plus NAME:
 * `=VALUE` if they had one, and the empty string if not.
 */
export const SAVED_PREFIX = "VINCENT_SAVED_";

/** Tells a self-unpacked program which file it came from. */
export const PACKED_FILE = "VINCENT_PACKED_FILE";

/** `sh` lines that override variables reversibly. The values are `sh` words. */
export function shellOverrides(settings: Record<string, string>): string[] {
  return Object.entries(settings).map(([name, word]) => {
    const saved = SAVED_PREFIX + name;
    return `export ${saved}="\${${saved}-\${${name}+=$${name}}}" ${name}=${word}`;
  });
}

/** The text of a batch file. cmd reads and prints in the console's code page, which is seldom UTF-8. */
export function batchScript(commands: string, needsUtf8 = /\P{ASCII}/u.test(commands)): string {
  const codePage = needsUtf8 ? "chcp 65001 >nul\n" : "";
  return `@echo off\n${codePage}${commands}\n`.replace(/\r?\n/g, "\r\n");
}
