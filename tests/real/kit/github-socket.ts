import { Refusal } from "../../kit/github/hub.ts";
import { answerRest, TOKEN } from "../../kit/github/rest.ts";

/** As much of GitHub's GraphQL as `gh pr merge` asks for, by the name of its operation. */
const OPERATIONS = {
  UserCurrent: () => ({ viewer: { login: "alice" } }),
  PullRequestByNumber(hub, { pr_number: number }) {
    const pull = hub.pull(number);
    const oid = hub.headOf(pull);
    const pullRequest = {
      ...{ id: `${number}`, number, state: pull.state.toUpperCase(), headRefOid: oid },
      mergeStateStatus: pull.mergeState.toUpperCase(),
      commits: { nodes: [{ commit: { oid } }] },
    };
    return { repository: { pullRequest } };
  },
  PullRequestMerge: (hub, { input }) =>
    hub.merge(input.pullRequestId, input.mergeMethod.toLowerCase(), input.expectedHeadOid),
};

/**
 * Serves `hub` on the socket that gh's `http_unix_socket` setting sends everything to. It knows only
 * `TOKEN`, which has the scope `repo` and may not read check runs over GraphQL.
 */
export function serveSocket(hub, path) {
  return Deno.serve({ path, onListen() {} }, async (request) => {
    const { method } = request;
    const { pathname, search } = new URL(request.url);
    const body = await request.text() || undefined;
    if (!request.headers.get("authorization")?.endsWith(TOKEN)) {
      return Response.json({ message: "Bad credentials" }, { status: 401 });
    }
    if (["/", "/rate_limit"].includes(pathname)) {
      return Response.json({}, { headers: { "x-oauth-scopes": "repo" } });
    }
    if (pathname === "/graphql" && !body.includes("MarkReady")) {
      return graphQl(hub, JSON.parse(body));
    }
    const headers = { ...Object.fromEntries(request.headers), authorization: `Bearer ${TOKEN}` };
    const url = `https://api.github.com${pathname}${search}`;
    return await answerRest(hub, new Request(url, { method, headers, body }));
  });
}

function graphQl(hub, { query, variables }) {
  const action = /(?:query|mutation) (\w+)/.exec(query)?.[1];
  try {
    hub.record({ action, variables });
    if (/reviewRequests|statusCheckRollup/.test(query)) throw new Refusal(200, "Not accessible");
    return Response.json({ data: OPERATIONS[action]?.(hub, variables) ?? {} });
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    const { status, message } = refusal;
    const isHttp = status === 401 || status === 403;
    return isHttp
      ? Response.json({ message }, { status })
      : Response.json({ errors: [{ message }] });
  }
}
