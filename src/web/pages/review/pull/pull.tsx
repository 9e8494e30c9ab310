import { useRef, useState } from "preact/hooks";
import type { CheckRun, Pull } from "../../../../contract/github/github.ts";
import type { TaskDetail } from "../../../../contract/tasks/tasks.ts";
import { joined } from "../../../../display/format.ts";
import type { Tone } from "../../../../display/states.ts";
import {
  type Checks,
  LAST_READ,
  pullState,
  unreadChecks,
  UNSEEN_CHECKS,
  withLastRead,
} from "../../../../display/task/pull.ts";
import { GitHubError, type GitHubReason } from "../../../../github/errors.ts";
import { usePolling, useQuery } from "../../../api/query.ts";
import { api } from "../../../api/session.ts";
import { Button, OutsideLink } from "../../../ui/controls/button.tsx";
import { Menu } from "../../../ui/controls/menu.tsx";
import { Badge, ToneIcon } from "../../../ui/feedback/badge.tsx";
import { withControlsNamed } from "../../../ui/feedback/controls-named.ts";
import { Notice } from "../../../ui/feedback/states.tsx";
import { toast, toastError } from "../../../ui/feedback/toast.tsx";
import { type Asking, PullDialog } from "./dialogs.tsx";

/** The task's pull request, or the offer of one. Nothing, where GitHub is not in use. */
export function PullRequest({ task }: { task: TaskDetail }) {
  const { id } = task;
  const [asking, setAsking] = useState<Asking>();
  const lastRead = useRef<Checks>(undefined);
  const query = useQuery(
    async (signal) => {
      const link = await api.call("task_github_pull", { id, signal });
      if (!link.pull) return { ...link, checks: undefined };
      const read = await api.call("task_github_pull_checks", { id, signal });
      return {
        ...link,
        checks: lastRead.current = withLastRead(read, lastRead.current, link.pull),
      };
    },
    [id],
    ({ type, task_id }) => task_id === id && type === "task.github_pull_changed",
  );
  const { linked, number, repo, reason, pull, compare_url, checks } = query.data ?? {};
  const unread = checks && unreadChecks(checks);
  usePolling(query, checks?.state === "in_progress" ? 20_000 : !!unread && 60_000);
  const runs = checks?.runs ?? [];
  if (!linked && !(compare_url && task.base_sha)) return null;

  const perform = (request: Promise<unknown>, news: string) =>
    request.then(() => toast(news), toastError).finally(query.reload);
  const ask = (label: string, asking: Asking) => ({ label, onClick: () => setAsking(asking) });
  const items = [
    !linked && ask("Link an existing one", { kind: "link" }),
    pull !== undefined && ask("Comment", { kind: "comment" }),
    pull?.state === "open" && ask("Close without merging", { kind: "close" }),
    pull?.state === "closed" && !pull.merged &&
    {
      label: "Reopen",
      onClick: () => perform(api.call("task_github_pull_reopen", { id }), "Reopened"),
    },
    linked === true &&
    {
      label: "Unlink",
      onClick: () => perform(api.call("task_github_pull_unlink", { id }), "Unlinked"),
    },
    { label: "Refresh", onClick: query.reload },
  ].filter((item) => item !== false);
  const markReady = () => perform(api.call("task_github_pull_ready", { id }), "Ready for review");
  const rerun = (run_id: number) =>
    perform(
      api.call("task_github_pull_rerun", { id, body: { run_id } }),
      "The failed jobs will run again",
    );

  return (
    <section class="pull stack tight" aria-label="Pull request">
      <div class="row">
        <div class="row pull-title">
          {pull && <PullTitle pull={pull} />}
          {!pull && linked && (
            <span>
              Cannot read {repo}#{number}:{" "}
              {reason && new GitHubError(reason as GitHubReason).message}
            </span>
          )}
          {!linked && <span class="muted">No pull request on {repo} yet</span>}
        </div>
        {!linked && (
          <Button onClick={() => setAsking({ kind: "open", compareUrl: compare_url! })}>
            Open a pull request
          </Button>
        )}
        {pull?.state === "open" && task.worktree_path && (
          <Button onClick={() => setAsking({ kind: "push" })}>Push</Button>
        )}
        {pull?.state === "open" && pull.draft && <Button onClick={markReady}>Mark ready</Button>}
        {pull?.state === "open" && !pull.draft && checks && !unread && (
          <Button onClick={() => setAsking({ kind: "merge", pull, checks })}>Merge</Button>
        )}
        <Menu label="More for the pull request" items={items} />
      </div>
      {unread && (
        <div role="alert">
          <Notice tone="attention" title={unread.message}>
            <p class="prose">
              {joined(
                " ",
                pull?.state === "open" && "It cannot be merged until they are.",
                runs.length > 0 && LAST_READ,
              )}
            </p>
            <p class="prose muted">{withControlsNamed(unread.hint ?? "")}</p>
            <div>
              <Button onClick={query.reload}>Try again</Button>
            </div>
          </Notice>
        </div>
      )}
      {runs.length > 0 && (
        <ul class="row page-lead small">
          {runs.map((run, at) => <CheckItem key={at} run={run} rerun={rerun} />)}
        </ul>
      )}
      {checks?.incomplete && <p class="muted small">{UNSEEN_CHECKS}</p>}
      {asking && (
        <PullDialog
          task={task}
          asking={asking}
          ask={setAsking}
          onClose={() => {
            setAsking(undefined);
            query.reload();
          }}
        />
      )}
    </section>
  );
}

const PULL_TONES: Record<string, Tone> = { open: "active", merged: "good", closed: "bad" };

function PullTitle({ pull }: { pull: Pull }) {
  const { url, number, title } = pull;
  return (
    <>
      <Badge tone={PULL_TONES[pullState(pull)]}>{pullState(pull)}</Badge>
      <span class="grow prose">
        <OutsideLink url={url}>Pull request #{number}</OutsideLink> {title}
      </span>
    </>
  );
}

const CHECK_TONES: Record<CheckRun["state"], Tone> = {
  queued: "plain",
  in_progress: "active",
  success: "good",
  failure: "bad",
  timed_out: "bad",
  cancelled: "bad",
  action_required: "attention",
  skipped: "quiet",
  neutral: "quiet",
  stale: "quiet",
};

function CheckItem(
  { run: { name, state, url, run_id }, rerun }: { run: CheckRun; rerun(id: number): void },
) {
  const tone = CHECK_TONES[state];
  return (
    <li>
      <ToneIcon tone={tone} /> <OutsideLink url={url}>{name}</OutsideLink>{" "}
      <span class="muted">{state.replaceAll("_", " ")}</span>
      {tone === "bad" && run_id && (
        <Button kind="quiet" onClick={() => rerun(run_id)}>Run again</Button>
      )}
    </li>
  );
}
