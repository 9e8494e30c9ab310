import { messageOf } from "../../base/errors.ts";
import { MIB } from "../../base/text.ts";
import { GitHubError } from "../errors.ts";

export const GITHUB_API = "https://api.github.com";

const MAX_BODY = 8 * MIB;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/** Sends one request with a credential. It throws `GitHubError` only if there is no reply. */
export type Transport = (url: string, request: Outgoing) => Promise<Reply>;

/** The token goes to this address, so only one on this machine may replace GitHub's. */
export function apiAddress(env: Record<string, string>): string {
  const url = URL.parse(env.VINCENT_GITHUB_API_URL ?? "");
  const isLocal = url && /^https?:$/.test(url.protocol) && LOOPBACK.test(url.hostname);
  return isLocal ? url.origin + url.pathname.replace(/\/$/, "") : GITHUB_API;
}

export function withToken(token: string): Transport {
  return async (url, request) => {
    const headers = {
      ...request.headers,
      authorization: `Bearer ${token}`,
      "user-agent": "vincent",
    };
    try {
      const response = await fetch(url, { ...request, headers, redirect: "manual" });
      const text = await boundedText(response);
      return { status: response.status, headers: response.headers, text };
    } catch (error) {
      if (error instanceof GitHubError) throw error;
      const reason = request.signal.aborted ? "timeout" : "unreachable";
      throw new GitHubError(reason, { detail: messageOf(error) });
    }
  };
}

async function boundedText(response: Response): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY) throw new GitHubError("bad_response", { detail: "a body over 8 MiB" });
    chunks.push(chunk);
  }
  return await new Blob(chunks).text();
}
