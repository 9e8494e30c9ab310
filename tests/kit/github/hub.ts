export const REPO = "octo/widgets";

/** GitHub's refusal, which each transport words in its own way. */
export class Refusal {
  constructor(status, message, headers = {}) {
    Object.assign(this, { status, message, headers });
  }
}

/** One repository's issues and pull requests, and what people and the API can do to them. */
export class Hub {
  items = new Map();
  /** Every call: `{action, ...}`, with `url`, `headers` and `status`, or `args` for gh's merge. */
  calls = [];
  /** The most that a page holds, whatever is asked for. */
  pageSize = 100;
  /** The repository's present name. Once it is another, `REPO` redirects to it. */
  name = REPO;
  /** The actions that the credential is always refused. */
  forbidden = [];
  #faults = [];

  /** Gives its number. Also takes `body`, `author`, `labels`, `assignees`, `milestone`, times. */
  openIssue(values = {}) {
    const number = this.items.size + 1;
    const base = { title: `Item ${number}`, body: "", state: "open", author: "alice" };
    const lists = { labels: [], assignees: [], comments: [] };
    const times = { created_at: now(), updated_at: values.created_at ?? now() };
    this.items.set(number, { number, ...base, ...lists, ...times, ...values });
    return number;
  }

  /**
   * Also takes `head`, `headRepo`, `sha`, `draft`, `reviewers`, `mergeState`, `checks` (REST check
   * runs, such as `{name, status, conclusion, details_url}`) and `statuses`. A check of
   * Actions has `run`: `{id, workflow_id, event}`.
   */
  openPull(values = {}) {
    const branches = { head: "feature", headRepo: REPO, base: "main" };
    const standing = { draft: false, mergeState: "clean", checks: [], statuses: [], reviewers: [] };
    return this.openIssue({ isPull: true, ...branches, ...standing, ...values });
  }

  edit(number, values) {
    Object.assign(this.item(number), { updated_at: now() }, values);
  }

  label(number, ...labels) {
    this.edit(number, { labels: [...this.item(number).labels, ...labels] });
  }

  unlabel(number, label) {
    this.edit(number, { labels: this.item(number).labels.filter((name) => name !== label) });
  }

  close(number) {
    this.edit(number, { state: "closed" });
  }

  reopen(number) {
    this.edit(number, { state: "open" });
  }

  merge(number, method = "merge", sha = undefined) {
    const pull = this.item(number);
    if (pull.state !== "open") throw new Refusal(405, "Pull Request is not mergeable");
    if (sha && sha !== this.headOf(pull)) throw new Refusal(409, "Head branch was modified.");
    this.edit(number, { state: "closed", merged_at: now(), method, sha: this.headOf(pull) });
  }

  /** Refuses the next call of `action`, after letting `skip` of them pass. */
  failNext(action, status, message, { headers, skip = 0 } = {}) {
    this.#faults.push({ action, skip, refusal: new Refusal(status, message, headers) });
  }

  callsOf(action) {
    return this.calls.filter((call) => call.action === action);
  }

  item(number) {
    const item = this.items.get(Number(number));
    if (!item) throw new Refusal(404, "Not Found");
    return item;
  }

  pull(number) {
    if (!this.item(number).isPull) throw new Refusal(404, "Not Found");
    return this.item(number);
  }

  /** Its `sha` if it was given one, else wherever its branch is in the bare repository. */
  headOf({ sha, head }) {
    if (sha) return sha;
    try {
      return Deno.readTextFileSync(`${this.bare}/refs/heads/${head}`).trim();
    } catch {
      return "0".repeat(40);
    }
  }

  urlOf({ isPull, number }) {
    return `https://github.com/${this.name}/${isPull ? "pull" : "issues"}/${number}`;
  }

  record(call) {
    this.calls.push(call);
    if (this.forbidden.includes(call.action)) {
      throw new Refusal(403, "Resource not accessible by personal access token");
    }
    const fault = this.#faults.find(({ action }) => action === call.action);
    if (!fault || fault.skip-- > 0) return;
    this.#faults.splice(this.#faults.indexOf(fault), 1);
    throw fault.refusal;
  }

  list({ state, sort, since = "" }) {
    const key = `${sort}_at`;
    return [...this.items.values()]
      .filter((item) => (state === "all" || item.state === state) && item.updated_at >= since)
      .sort((a, b) => b[key].localeCompare(a[key]) || b.number - a.number);
  }

  create({ head, base, title, body, draft }) {
    if (this.list({ state: "open", sort: "created" }).some((item) => item.head === head)) {
      throw new Refusal(422, `A pull request already exists for octo:${head}.`);
    }
    return this.item(this.openPull({ head, base, title, body, draft }));
  }

  comment(number, body) {
    const item = this.item(number);
    return `${this.urlOf(item)}#issuecomment-${item.comments.push(body)}`;
  }
}

function now() {
  return new Date().toISOString().replace(/\.\d+Z$/, "Z");
}
