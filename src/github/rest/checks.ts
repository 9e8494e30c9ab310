import type * as z from "zod";
import { arrange } from "../checks.ts";
import { GitHubError } from "../errors.ts";
import type { Standing } from "../remote.ts";
import { type Http, PAGE_SIZE } from "./http.ts";
import { CheckRuns, Jobs, Statuses, WorkflowRuns } from "./shapes.ts";

type Reported = z.output<typeof CheckRuns>[number];
type WorkflowRun = z.output<typeof WorkflowRuns>[number];

/** The checks on a commit, as far as the credential may read them. */
export async function checksOn(
  http: Http,
  commit: string,
): Promise<Pick<Standing, "runs" | "incomplete">> {
  const sha = encodeURIComponent(commit);
  const reported = await unlessForbidden(http, `/commits/${sha}/check-runs?`, CheckRuns);
  const statuses = await unlessForbidden(http, `/commits/${sha}/status?`, Statuses);
  const workflowRuns = !reported || hasRepeatedName(reported)
    ? await unlessForbidden(http, `/actions/runs?head_sha=${sha}&`, WorkflowRuns) ?? []
    : [];
  const current = newest(workflowRuns, (run) => `${run.workflow_id} ${run.event}`);
  const replaced = workflowRuns.filter((run) => !current.includes(run));
  const checks = reported?.filter(({ suite }) => !replaced.some((run) => run.suite === suite)) ??
    await jobsOf(http, current);
  // Two workflows may each have a job of one name, and neither stands for the other.
  const runs = newest(checks, ({ suite, run }) => `${suite} ${run.name}`).map(({ run }) => run);
  return { runs: arrange([...runs, ...statuses ?? []]), incomplete: !reported || !statuses };
}

/** No fine-grained token can read a private repository's check runs, but Actions shows its own. */
async function jobsOf(http: Http, runs: WorkflowRun[]): Promise<Reported[]> {
  const jobs: Reported[] = [];
  for (const { id, suite } of runs) {
    const found = await unlessForbidden(http, `/actions/runs/${id}/jobs?`, Jobs) ?? [];
    jobs.push(...found.map((job) => ({ ...job, suite })));
  }
  return jobs;
}

async function unlessForbidden<T>(http: Http, path: string, page: z.ZodType<T[]>) {
  try {
    return (await Array.fromAsync(http.pages(`${path}per_page=${PAGE_SIZE}`, page))).flat();
  } catch (error) {
    if (error instanceof GitHubError && error.reason === "forbidden") return undefined;
    throw error;
  }
}

function hasRepeatedName(checks: Reported[]): boolean {
  return new Set(checks.map(({ run }) => run.name)).size < checks.length;
}

/** By id, since one that is queued has no time yet. */
function newest<T extends { id: number }>(all: T[], keyOf: (item: T) => string): T[] {
  const inOrder = all.toSorted((a, b) => a.id - b.id);
  return [...new Map(inOrder.map((item) => [keyOf(item), item])).values()];
}
