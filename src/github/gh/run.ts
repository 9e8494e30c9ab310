import { capture } from "../../process/capture.ts";
import { GitHubError } from "../errors.ts";
import type { Transport } from "../rest/transport.ts";

export type RunGh = (
  args: string[],
  options: { stdin?: string; signal: AbortSignal },
) => Promise<{ code: number; stdout: string; stderr: string }>;

/** Variables that would colour gh's output, or put its traffic among its complaints. */
const MISLEADING_ENV = /^(GH_FORCE_TTY|CLICOLOR_FORCE|GH_DEBUG|DEBUG)$/;
const LOGGED_OUT = 4;
const RESPONSE_HEAD = /^HTTP\/\S+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n/;

export function ghEnvironment(env: Record<string, string>): Record<string, string> {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !MISLEADING_ENV.test(name))),
    // Or `--repo owner/name` could mean a repository on the user's enterprise server.
    GH_HOST: "github.com",
    GH_PROMPT_DISABLED: "1",
    GH_NO_UPDATE_NOTIFIER: "1",
    NO_COLOR: "1",
  };
}

export function ghRunner(
  gh: { path: string; env: Record<string, string>; marker?: string },
): RunGh {
  // Outside any repository, so that gh has no checkout to read or change.
  const place = { cwd: "/", env: ghEnvironment(gh.env), marker: gh.marker, timeoutMs: Infinity };
  return async (args, options) => {
    const { exit, stdout, stderr } = await capture([gh.path, ...args], { ...place, ...options });
    if (exit.kind === "ended") throw new GitHubError("timeout");
    if (exit.kind === "unstartable") {
      throw new GitHubError("no_credential", { detail: exit.message });
    }
    const decoder = new TextDecoder();
    return {
      code: exit.code,
      stdout: decoder.decode(stdout),
      stderr: decoder.decode(stderr).trim(),
    };
  };
}

/** Has `gh api` make the request, so that its token never comes to us. */
export function overGh(run: RunGh): Transport {
  return async (url, { method, headers, body, signal }) => {
    const { code, stdout, stderr: detail } = await run([
      ...["api", url, "--include", "--method", method],
      ...Object.entries(headers).flatMap(([name, value]) => ["--header", `${name}: ${value}`]),
      ...body ? ["--input", "-"] : [],
    ], { stdin: body, signal });
    // It exits 1 for every refusal, and prints the response all the same.
    const [head, status, lines = ""] = RESPONSE_HEAD.exec(stdout) ?? [];
    if (!head) {
      throw new GitHubError(code === LOGGED_OUT ? "no_credential" : "unreachable", { detail });
    }
    const fields = [...lines.matchAll(/^([\w-]+): ([ -~]*)/gm)];
    return {
      status: Number(status),
      headers: new Headers(fields.map(([, name, value]) => [name!, value!])),
      text: stdout.slice(head.length),
    };
  };
}
