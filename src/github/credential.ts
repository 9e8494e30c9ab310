import { ask } from "../process/ask.ts";
import { which } from "../process/which.ts";
import { ghEnvironment } from "./gh/run.ts";

const TOKEN_VARIABLES = ["GITHUB_TOKEN", "GH_TOKEN"];
/** A header cannot hold anything else, and the complaint about it would quote the token. */
const TOKEN = /^\s*[!-~]+\s*$/;
const PROBE_MS = 10_000;
/** gh has a login to try, and the trouble is the network's or GitHub's. */
const OUT_OF_REACH = /error connecting|Get "https:|HTTP 5\d\d|no answer within/;

/** What there is to reach GitHub with. It names the token's variable and never holds the token. */
export interface Credentials {
  gh?: { path: string; authenticated: boolean };
  tokenVariable?: string;
  via?: "gh" | "token";
}

export async function findCredentials(env: Record<string, string>): Promise<Credentials> {
  const path = which("gh", env);
  const gh = path === undefined ? undefined : { path, authenticated: await isLoggedIn(env, path) };
  const tokenVariable = TOKEN_VARIABLES.find((name) => TOKEN.test(env[name] ?? ""));
  return { gh, tokenVariable, via: gh?.authenticated ? "gh" : tokenVariable ? "token" : undefined };
}

/**
 * `gh auth status` fails if any other account is stale, or a scope that we do not need is missing.
 * This call is open to every kind of token, and costs no quota.
 */
async function isLoggedIn(env: Record<string, string>, path: string): Promise<boolean> {
  const answer = await probe(env, path, "api", "rate_limit");
  return answer.ok || OUT_OF_REACH.test(answer.complaint);
}

export async function ghVersion(env: Record<string, string>, path: string) {
  const answer = await probe(env, path, "--version");
  return answer.ok ? /\d+\.\d+\S*/.exec(answer.text)?.[0] : undefined;
}

function probe(env: Record<string, string>, ...argv: string[]) {
  return ask(argv, { env: ghEnvironment(env), timeoutMs: PROBE_MS });
}
