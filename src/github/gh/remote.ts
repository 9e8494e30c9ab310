import type { MergeMethod } from "../../contract/github/github.ts";
import { GitHubError, type GitHubReason } from "../errors.ts";
import type { Send } from "../remote.ts";
import type { Http } from "../rest/http.ts";
import { RestRemote } from "../rest/remote.ts";
import type { RunGh } from "./run.ts";

/** The first that fits decides. */
const COMPLAINTS: [words: RegExp, reason: GitHubReason][] = [
  [/head branch was modified/i, "head_changed"],
  [/not mergeable|is not in a mergeable state/i, "not_mergeable"],
  [/rate limit/i, "rate_limited"],
  [/bad credentials|http 401|authentication token/i, "unauthorized"],
  [/not logged|gh auth login/i, "no_credential"],
  [/http 403|must have admin|resource not accessible|required scopes/i, "no_write_scope"],
  [/could not resolve to|not found|http 404/i, "not_found"],
];

/**
 * The REST API with gh's login. gh's own listings would not do: they ask for fields that many tokens
 * may not read, and search by a name that finds nothing once the repository is renamed.
 */
export class GhRemote extends RestRemote {
  override readonly via = "gh";

  constructor(repo: string, http: Http, private readonly gh: { run: RunGh; send: Send }) {
    super(repo, http);
  }

  /** Unlike REST, gh's command joins a merge queue. */
  override merge(number: number, method: MergeMethod, headSha: string) {
    const args = ["pr", "merge", `${number}`, `--${method}`, "--match-head-commit", headSha];
    return this.gh.send(async (signal) => {
      const { code, stderr: detail } = await this.gh.run([...args, "--repo", this.repo], {
        signal,
      });
      if (code === 0) return;
      const reason = COMPLAINTS.find(([words]) => words.test(detail))?.[1] ?? "unreachable";
      throw new GitHubError(reason, { detail });
    });
  }
}
