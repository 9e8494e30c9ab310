import type { Pull } from "../../contract/github/github.ts";
import type { Engine } from "../../engine/engine.ts";
import { askingGitHub, gateStatus } from "../../engine/github/gate.ts";
import { linkByHand, unlink } from "../../engine/github/links.ts";
import { listIssues, listPulls } from "../../engine/github/listings.ts";
import { noteIfMerged } from "../../engine/github/merged.ts";
import { openPull } from "../../engine/github/open.ts";
import { pushToPull } from "../../engine/github/push.ts";
import { readChecks, readPull } from "../../engine/github/reads.ts";
import { assertNothingUnpushed } from "../../engine/github/unpushed.ts";
import {
  comment,
  markReady,
  merge,
  rerun,
  setState,
  writeToPull,
} from "../../engine/github/writes.ts";
import { requireProject, requireTask } from "../../engine/lookup.ts";
import { taskJson } from "../../engine/tasks/views.ts";
import { assertTreeSeen } from "../../engine/tasks/work-product.ts";
import { madePath } from "../../store/workspaces.ts";
import type { Handlers } from "../http/handlers.ts";

export function githubHandlers(engine: Engine) {
  const { store } = engine;
  const projectAt = ({ id }: { id: number }) => requireProject(store, id);
  const taskAt = ({ id }: { id: number }) => requireTask(store, id);
  return {
    project_github: ({ params }) => gateStatus(engine, projectAt(params)),
    project_github_issues: ({ params, query }) => listIssues(engine, projectAt(params), query),
    project_github_pulls: ({ params, query }) => listPulls(engine, projectAt(params), query),
    async task_github_pull({ params }) {
      const answer = await readPull(engine, taskAt(params));
      if (answer.pull) await noteIfMerged(engine, params.id, answer.pull);
      return answer;
    },
    task_github_pull_checks: ({ params }) => readChecks(engine, taskAt(params)),
    task_github_pull_link: async ({ params, body }) =>
      taskJson(await askingGitHub(() => linkByHand(engine, params.id, body.number))),
    task_github_pull_unlink: ({ params }) => taskJson(unlink(store, taskAt(params))),
    task_github_pull_create: ({ params, body }) => openPull(engine, taskAt(params), body),
    task_github_pull_push: ({ params, body }) => pushToPull(engine, taskAt(params), body),
    async task_github_pull_merge({ params, body }) {
      const vet = async (pull: Pull) => {
        // An archived task's diff can no longer change.
        if (madePath(taskAt(params).workspace)) {
          await assertTreeSeen(engine, taskAt(params), body.tree);
        }
        await assertNothingUnpushed(engine, params.id, pull);
      };
      const pull = await writeToPull(
        engine,
        taskAt(params),
        merge(body.method, body.head_sha, vet),
      );
      await noteIfMerged(engine, params.id, pull);
      return pull;
    },
    task_github_pull_close: ({ params }) => writeToPull(engine, taskAt(params), setState("closed")),
    task_github_pull_reopen: ({ params }) => writeToPull(engine, taskAt(params), setState("open")),
    task_github_pull_ready: ({ params }) => writeToPull(engine, taskAt(params), markReady),
    task_github_pull_comment: ({ params, body }) =>
      writeToPull(engine, taskAt(params), comment(body.body)),
    task_github_pull_rerun: ({ params, body }) =>
      writeToPull(engine, taskAt(params), rerun(body.run_id)),
  } satisfies Partial<Handlers>;
}
