import type * as z from "zod";
import { MIB } from "../../base/text.ts";
import { GitHubError } from "../errors.ts";
import { decode } from "../items.ts";
import type { CallKind, Send } from "../remote.ts";
import { mutationRefusalOf, refusalOf } from "./refusal.ts";
import type { Outgoing, Transport } from "./transport.ts";

export const PAGE_SIZE = 100;

const MAX_CACHED = 16 * MIB;
const MAX_REDIRECTS = 5;

interface Page {
  text: string;
  etag?: string;
  next?: string;
}

/** The pages last read, by URL. Asking whether one has changed costs no quota. */
export class PageCache {
  readonly #pages = new Map<string, Page>();

  get(url: string): Page | undefined {
    return this.#pages.get(url);
  }

  keep(url: string, page: Page): void {
    this.#pages.delete(url);
    if (page.etag) this.#pages.set(url, page);
    let size = 0;
    for (const [key, { text }] of [...this.#pages].reverse()) {
      // Even an empty page is charged for, which bounds their number.
      size += Math.max(text.length, MAX_CACHED / 512);
      if (size > MAX_CACHED) this.#pages.delete(key);
    }
  }
}

interface Api {
  address: string;
  repo: string;
  transport: Transport;
  send: Send;
  cache: PageCache;
}

/** Requests about one repository. Paths start below its own. */
export class Http {
  readonly #base: string;

  constructor(private readonly api: Api) {
    this.#base = `${api.address}/repos/${api.repo}`;
  }

  get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.api.send(async (signal) => {
      const { text } = await this.#fetch("read", this.#base + path, { method: "GET", signal });
      return decode(schema, text);
    });
  }

  /** Each page in turn, for as long as the caller goes on. */
  async *pages<T>(path: string, schema: z.ZodType<T>): AsyncGenerator<T> {
    const { send, cache } = this.api;
    let next: string | undefined = this.#base + path;
    while (next) {
      const url: string = next;
      yield await send(async (signal) => {
        const page = await this.#fetch("read", url, { method: "GET", signal }, cache.get(url));
        const value = decode(schema, page.text);
        cache.keep(url, page);
        next = page.next;
        return value;
      });
    }
  }

  /** Gives the answer's text. */
  write(kind: CallKind, method: string, path: string, json: object = {}): Promise<string> {
    return this.api.send(async (signal) => {
      const request = { method, signal, body: JSON.stringify(json) };
      return (await this.#fetch(kind, this.#base + path, request)).text;
    });
  }

  /** For a change that only GraphQL offers. */
  mutate(query: string, variables: object): Promise<void> {
    return this.api.send(async (signal) => {
      const request = { method: "POST", signal, body: JSON.stringify({ query, variables }) };
      const { text } = await this.#fetch("write", `${this.api.address}/graphql`, request);
      const refusal = mutationRefusalOf(text);
      if (refusal) throw refusal;
    });
  }

  async #fetch(
    kind: CallKind,
    url: string,
    request: Omit<Outgoing, "headers">,
    known?: Page,
  ): Promise<Page> {
    const asking = {
      accept: "application/vnd.github+json",
      "x-github-api-version": "2022-11-28",
      ...request.body && { "content-type": "application/json" },
      ...known?.etag && { "if-none-match": known.etag },
    };
    for (let hops = 0;; hops++) {
      const reply = await this.api.transport(url, { ...request, headers: asking });
      const { status, headers, text } = reply;
      const link = /<([^>]+)>;\s*rel="next"/.exec(headers.get("link") ?? "")?.[1];
      const next = link && this.#onOurHost(link, url);
      if (status === 304 && known) return { ...known, next: next ?? known.next };
      if (status < 300) return { text, next, etag: headers.get("etag") ?? undefined };
      // A renamed repository answers a write with 307, which asks for the very same request.
      const isMoved = kind === "read" ? status < 400 : status === 307;
      const location = isMoved && headers.get("location");
      if (!location || hops === MAX_REDIRECTS) throw refusalOf(kind, reply);
      url = this.#onOurHost(location, url);
    }
  }

  #onOurHost(target: string, from: string): string {
    const url = URL.parse(target, from);
    if (url?.origin === new URL(this.#base).origin) return url.href;
    throw new GitHubError("bad_response", { detail: `sent on to another host: ${target}` });
  }
}
