import { createHash } from "node:crypto";
import { Refusal, REPO } from "./hub.ts";

export const TOKEN = "stand-in-token";

const ROUTES = [
  ["issues", /^GET \/issues$/, ({ hub, query, page }) => page(hub.list(query), issueJson)],
  ["pulls", /^GET \/pulls$/, ({ hub, query, page }) => {
    return page(hub.list({ ...query, since: "" }).filter((item) => item.isPull), pullJson);
  }],
  ["issue", /^GET \/issues\/(\d+)$/, ({ hub, id }) => issueJson(hub, hub.item(id))],
  ["pull", /^GET \/pulls\/(\d+)$/, ({ hub, id }) => {
    return { ...pullJson(hub, hub.pull(id)), mergeable_state: hub.pull(id).mergeState };
  }],
  ["checks", /^GET \/commits\/(\w+)\/check-runs$/, ({ hub, id, page }) => {
    return { check_runs: page(checksOf(onCommit(hub, id, "checks"))) };
  }],
  ["runs", /^GET \/actions\/runs$/, ({ hub, query, page }) => {
    const runs = new Set(onCommit(hub, query.head_sha, "checks").flatMap(({ run }) => run ?? []));
    return { workflow_runs: page([...runs], (_, run) => ({ ...run, check_suite_id: -run.id })) };
  }],
  ["jobs", /^GET \/actions\/runs\/(\d+)\/jobs$/, ({ hub, id, page }) => {
    const checks = [...hub.items.values()].flatMap((item) => item.checks ?? []);
    const jobs = checksOf(checks.filter(({ run }) => run?.id === Number(id)));
    return { jobs: page(jobs, (_, { check_suite: _suite, ...job }) => job) };
  }],
  ["statuses", /^GET \/commits\/(\w+)\/status$/, ({ hub, id, page }) => {
    return { statuses: page(onCommit(hub, id, "statuses")) };
  }],
  ["create", /^POST \/pulls$/, ({ hub, body }) => pullJson(hub, hub.create(body))],
  ["merge", /^PUT \/pulls\/(\d+)\/merge$/, ({ hub, id, body }) => {
    hub.merge(id, body.merge_method, body.sha);
    return { merged: true };
  }],
  ["state", /^PATCH \/pulls\/(\d+)$/, ({ hub, id, body }) => {
    hub.edit(id, { state: body.state });
    return pullJson(hub, hub.pull(id));
  }],
  ["comment", /^POST \/issues\/(\d+)\/comments$/, ({ hub, id, body }) => {
    return { html_url: hub.comment(id, body.body) };
  }],
  ["rerun", /^POST \/actions\/runs\/(\d+)\/rerun-failed-jobs$/, () => ({})],
  ["ready", /^POST \/graphql$/, ({ hub, body }) => {
    if (!body.query.includes("markPullRequestReadyForReview")) throw new Refusal(400, "Unknown");
    if (hub.readOnly) {
      return { errors: [{ type: "FORBIDDEN", message: "Resource not accessible" }] };
    }
    hub.edit(body.variables.id.replace("PR_", ""), { draft: false });
    return { data: {} };
  }],
];

export async function answerRest(hub, request) {
  const url = new URL(request.url);
  const [, home = "", path] = /^(\/repos\/[^/]+\/[^/]+|\/repositories\/1)?(.*)/.exec(url.pathname);
  if (home === `/repos/${REPO}` && hub.name !== REPO) {
    const location = `${url.origin}/repositories/1${path}${url.search}`;
    return Response.json({}, {
      status: request.method === "GET" ? 301 : 307,
      headers: { location },
    });
  }
  const line = `${request.method} ${path}`;
  const isKnown = !home.startsWith("/repos/") || home === `/repos/${hub.name}`;
  const [action, pattern, answer] = ROUTES.find(([, pattern]) => pattern.test(line)) ?? [];
  const id = pattern?.exec(line)[1];
  const body = request.method === "GET" ? undefined : await request.json().catch(() => null);
  if (body === null) return Response.json({ message: "Problems parsing JSON" }, { status: 400 });
  const call = { action, id, url, body, headers: Object.fromEntries(request.headers), status: 200 };
  const headers = {};
  const query = { state: "open", sort: "created", ...Object.fromEntries(url.searchParams) };
  const page = (all, toJson = (_, item) => item) => {
    const size = Math.min(query.per_page ?? 30, hub.pageSize);
    const number = Number(query.page ?? 1);
    const next = `${url.origin}${url.pathname}?${new URLSearchParams({
      ...query,
      page: number + 1,
    })}`;
    if (all.length > number * size) headers.link = `<${next}>; rel="next"`;
    return all.slice((number - 1) * size, number * size).map((item) => toJson(hub, item));
  };
  try {
    hub.record(call);
    if (call.headers.authorization !== `Bearer ${TOKEN}`) throw new Refusal(401, "Bad credentials");
    if (!action || !isKnown) throw new Refusal(404, "Not Found");
    const text = JSON.stringify(answer({ hub, id, body, query, page }));
    headers.etag = `W/"${createHash("sha1").update(text).digest("hex")}"`;
    if (call.headers["if-none-match"] !== headers.etag) return new Response(text, { headers });
    return new Response(null, { status: call.status = 304 });
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    const { status, message, headers } = refusal;
    return Response.json({ message }, { status: call.status = status, headers });
  }
}

function onCommit(hub, sha, kind) {
  return [...hub.items.values()].filter((item) => item.isPull && hub.headOf(item) === sha)
    .flatMap((pull) => pull[kind]);
}

/** The newest first, as GitHub lists them. */
function checksOf(checks) {
  return checks.map(({ run, ...check }, id) => ({
    id,
    check_suite: { id: -(run?.id ?? 0) },
    ...check,
  }))
    .reverse();
}

function issueJson(hub, item) {
  const { number, title, state, created_at, updated_at } = item;
  return {
    ...{ number, title, state, created_at, updated_at },
    body: item.body || null,
    html_url: hub.urlOf(item),
    user: { login: item.author },
    labels: item.labels.map((name) => ({ name })),
    assignees: item.assignees.map((login) => ({ login })),
    milestone: item.milestone ?? null,
    ...item.isPull && { pull_request: {} },
  };
}

function pullJson(hub, pull) {
  const repo = pull.headRepo && { full_name: pull.headRepo };
  return {
    ...issueJson(hub, pull),
    pull_request: undefined,
    node_id: `PR_${pull.number}`,
    draft: pull.draft,
    merged_at: pull.merged_at ?? null,
    head: { ref: pull.head, sha: hub.headOf(pull), repo },
    base: { ref: pull.base },
    requested_reviewers: pull.reviewers.map((login) => ({ login })),
  };
}
