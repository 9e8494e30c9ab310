import * as z from "zod";
import { timestamp } from "../../base/time.ts";
import type { MergeMethod, Pull } from "../../contract/github/github.ts";
import { decode, inOrder, notAnIssue, stamped } from "../items.ts";
import type { Listing, NewPull, Remote } from "../remote.ts";
import { checksOn } from "./checks.ts";
import { type Http, PAGE_SIZE } from "./http.ts";
import { Comment, Created, Node, RestIssue, RestPull } from "./shapes.ts";

type Dated = { number: number; created_at: string; updated_at: string };

const MARK_READY = `mutation MarkReady($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId }
}`;

export class RestRemote implements Remote {
  readonly via: Remote["via"] = "token";

  constructor(readonly repo: string, private readonly http: Http) {}

  issues(listing: Listing) {
    const since = "since" in listing ? `&since=${timestamp(Math.max(0, listing.since))}` : "";
    return this.#list(`/issues?${queryOf(listing)}${since}`, RestIssue, listing);
  }

  pulls(listing: Listing) {
    return this.#list(`/pulls?${queryOf(listing)}`, RestPull, listing);
  }

  async issue(number: number) {
    const { item, isPull } = await this.http.get(`/issues/${number}`, RestIssue);
    if (isPull) throw notAnIssue(number);
    return stamped(this.repo, item);
  }

  async pull(number: number) {
    return stamped(this.repo, (await this.http.get(`/pulls/${number}`, RestPull)).item);
  }

  async standing(number: number) {
    const { item, mergeState } = await this.http.get(`/pulls/${number}`, RestPull);
    const checks = item.head_sha ? await checksOn(this.http, item.head_sha) : { runs: [] };
    return { pull: stamped(this.repo, item), mergeState, ...checks };
  }

  async create(pull: NewPull) {
    const created = decode(Created, await this.http.write("create", "POST", "/pulls", pull));
    return { number: created.number, url: created.html_url };
  }

  async merge(number: number, merge_method: MergeMethod, sha: string) {
    await this.http.write("merge", "PUT", `/pulls/${number}/merge`, { merge_method, sha });
  }

  async setState(number: number, state: Pull["state"]) {
    await this.http.write("write", "PATCH", `/pulls/${number}`, { state });
  }

  async markReady(number: number) {
    const { node_id } = await this.http.get(`/pulls/${number}`, Node);
    await this.http.mutate(MARK_READY, { id: node_id });
  }

  async comment(number: number, body: string) {
    const answer = await this.http.write("write", "POST", `/issues/${number}/comments`, { body });
    return decode(Comment, answer).html_url;
  }

  async rerun(runId: number) {
    await this.http.write("write", "POST", `/actions/runs/${runId}/rerun-failed-jobs`);
  }

  async #list<T extends Dated>(
    path: string,
    row: z.ZodType<{ item: T; isPull?: boolean }>,
    listing: Listing,
  ) {
    const limit = "limit" in listing ? listing.limit : Infinity;
    const from = "since" in listing ? timestamp(Math.max(0, listing.since)) : "";
    const items: T[] = [];
    for await (const rows of this.http.pages(path, z.array(row))) {
      const recent = rows.filter(({ item }) => item.updated_at >= from);
      items.push(...recent.filter(({ isPull }) => !isPull).map(({ item }) => item));
      if (items.length >= limit || recent.length < rows.length) break;
    }
    return inOrder(items).slice(0, limit).map((item) => stamped(this.repo, item));
  }
}

function queryOf(listing: Listing): string {
  const [state, sort] = "since" in listing ? ["all", "updated"] : [listing.state, "created"];
  return `state=${state}&sort=${sort}&direction=desc&per_page=${PAGE_SIZE}`;
}
