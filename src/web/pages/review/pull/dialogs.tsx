import { useState } from "preact/hooks";
import type { MergeMethod, Pull } from "../../../../contract/github/github.ts";
import type { Task } from "../../../../contract/tasks/tasks.ts";
import { type Checks, checksSentence } from "../../../../display/task/pull.ts";
import { api } from "../../../api/session.ts";
import { Button, OutsideLink, Segmented } from "../../../ui/controls/button.tsx";
import { useDraft } from "../../../ui/controls/draft.ts";
import { Check, TextField } from "../../../ui/controls/fields.tsx";
import { isRefusal } from "../../../ui/feedback/explain.ts";
import { Notice } from "../../../ui/feedback/states.tsx";
import { toast } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { ShipDialog, type Shipment } from "../../../ui/task/ship-dialog.tsx";
import { STRATEGIES } from "../../task/actions/land.tsx";

export type Asking =
  | { kind: "open"; compareUrl: string }
  | { kind: "merge"; pull: Pull; checks: Checks }
  | { kind: "push" | "link" | "comment" | "close" };

interface Props {
  task: Task;
  /** Puts another dialog in this one's place. */
  ask(asking: Asking): void;
  onClose(): void;
}

export function PullDialog({ asking, ...props }: Props & { asking: Asking }) {
  switch (asking.kind) {
    case "open":
      return <Open {...props} compareUrl={asking.compareUrl} />;
    case "merge":
      return <Merge {...props} pull={asking.pull} checks={asking.checks} />;
    case "push":
      return <Push {...props} />;
    case "link":
      return <Link {...props} />;
    case "comment":
      return <Comment {...props} />;
    case "close":
      return <Close {...props} />;
  }
}

function Open({ task, compareUrl, onClose }: Props & { compareUrl: string }) {
  const { id } = task;
  // GitHub's own form is filled in from the same address.
  const suggested = new URL(compareUrl).searchParams;
  const draft = useDraft(`pull.${id}`, {
    title: suggested.get("title") ?? "",
    body: suggested.get("body") ?? "",
    draft: false,
  });
  const [fallback, setFallback] = useState<string>();
  async function open(shipment: Shipment) {
    const body = { ...draft.values, ...shipment };
    const outcome = await api.call("task_github_pull_create", { id, body });
    if (outcome.created) return toast(`Opened pull request #${outcome.pull.number}`);
    setFallback(outcome.compare_url);
    throw new Error(`The branch was pushed, but no pull request was opened: ${outcome.message}`);
  }
  return (
    <ShipDialog
      task={task}
      title="Open a pull request"
      submit="Push and open"
      draft={draft}
      onSubmit={open}
      onClose={onClose}
    >
      <TextField required autofocus label="Title" {...draft.text("title")} />
      <TextField label="Description" rows={6} {...draft.text("body")} />
      <Check label="As a draft" {...draft.flag("draft")} />
      {fallback && (
        <p>
          <OutsideLink url={fallback}>Open it on GitHub instead</OutsideLink>
        </p>
      )}
    </ShipDialog>
  );
}

function Push({ task, onClose }: Props) {
  async function push(body: Shipment) {
    const { branch, remote } = await api.call("task_github_pull_push", { id: task.id, body });
    toast(`Pushed ${branch} to ${remote}`);
  }
  return (
    <ShipDialog
      task={task}
      title="Push to the pull request"
      submit="Push"
      onSubmit={push}
      onClose={onClose}
    >
      <p>What is uncommitted is committed first, so that the pull request has the whole diff.</p>
    </ShipDialog>
  );
}

/** It names the head that was on show, so that commits pushed since are not merged unseen. */
function Merge({ task, pull, checks, ask, onClose }: Props & { pull: Pull; checks: Checks }) {
  const { number, head_sha = "", base_branch } = pull;
  const [method, setMethod] = useState<MergeMethod>("squash");
  const [isUnpushed, setUnpushed] = useState(false);
  async function merge({ tree }: Shipment) {
    try {
      await api.call("task_github_pull_merge", { id: task.id, body: { method, head_sha, tree } });
    } catch (error) {
      setUnpushed(isRefusal(error, "unpushed_work"));
      throw error;
    }
  }
  return (
    <ShipDialog
      task={task}
      title={`Merge pull request #${number}`}
      submit="Merge on GitHub"
      onSubmit={merge}
      onClose={onClose}
    >
      <p>
        GitHub merges <code>{head_sha.slice(0, 7)}</code> into {base_branch}.
      </p>
      {checks.state === "success" && !checks.incomplete ? <p>{checksSentence(checks)}</p> : (
        <Notice
          tone={checks.state === "failure" ? "bad" : "attention"}
          title={checksSentence(checks)}
        />
      )}
      <Segmented label="Method" options={STRATEGIES} value={method} onChange={setMethod} />
      {isUnpushed && (
        <div>
          <Button onClick={() => ask({ kind: "push" })}>Push the new work</Button>
        </div>
      )}
    </ShipDialog>
  );
}

function Link({ task: { id }, onClose }: Props) {
  const draft = useDraft(`pull-link.${id}`, { number: "" });
  const { number } = draft.values;
  const link = () => api.call("task_github_pull_link", { id, body: { number: Number(number) } });
  return (
    <FormDialog
      title="Link a pull request"
      submit="Link"
      draft={draft}
      onSubmit={link}
      onClose={onClose}
    >
      <TextField
        required
        autofocus
        type="number"
        min={1}
        label="Its number"
        {...draft.text("number")}
      />
    </FormDialog>
  );
}

function Comment({ task: { id }, onClose }: Props) {
  const draft = useDraft(`pull-comment.${id}`, { body: "" });
  async function post() {
    await api.call("task_github_pull_comment", { id, body: draft.values });
    toast("Commented");
  }
  return (
    <FormDialog
      title="Comment on the pull request"
      submit="Post on GitHub"
      draft={draft}
      onSubmit={post}
      onClose={onClose}
    >
      <TextField required autofocus label="Comment" rows={5} {...draft.text("body")} />
    </FormDialog>
  );
}

function Close({ task: { id }, onClose }: Props) {
  const close = () => api.call("task_github_pull_close", { id });
  return (
    <FormDialog
      danger
      title="Close the pull request"
      submit="Close on GitHub"
      onSubmit={close}
      onClose={onClose}
    >
      <p>It is closed without being merged, and can be reopened.</p>
    </FormDialog>
  );
}
