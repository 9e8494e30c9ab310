import { Memo, valueOf } from "../agents/probe/memo.ts";
import { MINUTE_MS } from "../base/duration.ts";
import { KeyedLock } from "../base/lock.ts";
import type { Logger } from "../base/logger.ts";
import { headBytes, KIB } from "../base/text.ts";
import { type Credentials, findCredentials } from "./credential.ts";
import { GitHubError } from "./errors.ts";
import { GhRemote } from "./gh/remote.ts";
import { ghRunner, overGh } from "./gh/run.ts";
import type { Remote, Send } from "./remote.ts";
import { Http, PageCache } from "./rest/http.ts";
import { RestRemote } from "./rest/remote.ts";
import { apiAddress, GITHUB_API, withToken } from "./rest/transport.ts";

/** GitHub's limits lift within the hour, so an absurd header must not stop polling for good. */
const LONGEST_PAUSE = 120 * MINUTE_MS;

interface GitHubOptions {
  env(): Record<string, string>;
  /** Carried by every gh process, so that recovery can find those that outlive the daemon. */
  marker?: string;
  log: Logger;
}

/** The way to GitHub: picks the transport, and sends one call at a time, as GitHub asks. */
export class GitHub {
  readonly #credentials = new Memo<Credentials>({ valueMs: MINUTE_MS, errorMs: 0 });
  readonly #turns = new KeyedLock<"calls">();
  readonly #pages = new PageCache();
  #limitedUntil = 0;

  constructor(private readonly options: GitHubOptions) {}

  /** When the last rate limit lifts, in epoch milliseconds. */
  get limitedUntil(): number {
    return this.#limitedUntil;
  }

  async credentials(refresh = false): Promise<Credentials> {
    const find = () => findCredentials(this.options.env());
    return valueOf(await this.#credentials.read(find, refresh)) ?? {};
  }

  /** A remote for one operation: its calls have a minute in all. */
  async connect(repo: string, stop?: AbortSignal): Promise<Remote> {
    const { gh, tokenVariable } = await this.credentials();
    const env = this.options.env();
    const send = this.#sender(repo, stop);
    const api = { repo, send, cache: this.#pages };
    if (gh?.authenticated) {
      const run = ghRunner({ path: gh.path, env, marker: this.options.marker });
      const http = new Http({ ...api, address: GITHUB_API, transport: overGh(run) });
      return new GhRemote(repo, http, { run, send });
    }
    const token = tokenVariable && env[tokenVariable]?.trim();
    if (!token) throw new GitHubError("no_credential");
    const http = new Http({ ...api, address: apiAddress(env), transport: withToken(token) });
    return new RestRemote(repo, http);
  }

  #sender(repo: string, stop?: AbortSignal): Send {
    const signal = AbortSignal.any([AbortSignal.timeout(MINUTE_MS), ...stop ? [stop] : []]);
    return (call) =>
      this.#turns.run("calls", async () => {
        try {
          if (signal.aborted) throw new GitHubError("timeout");
          return await call(signal);
        } catch (error) {
          if (error instanceof GitHubError && !stop?.aborted) this.#note(repo, error);
          throw error;
        }
      });
  }

  #note(repo: string, { reason, detail = "", retryAt }: GitHubError): void {
    if (reason === "rate_limited") {
      this.#limitedUntil = Math.min(retryAt ?? Date.now() + MINUTE_MS, Date.now() + LONGEST_PAUSE);
    }
    this.options.log.warn("GitHub call failed", { repo, reason, detail: headBytes(detail, KIB) });
  }
}
