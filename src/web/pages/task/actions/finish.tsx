import { useState } from "preact/hooks";
import { branchLines } from "../../../../display/task/facts.ts";
import { api } from "../../../api/session.ts";
import { href, navigate } from "../../../shell/router.ts";
import { Check } from "../../../ui/controls/fields.tsx";
import { isRefusal } from "../../../ui/feedback/explain.ts";
import { showWarnings, toast } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { PLAIN_ACTIONS } from "../../../ui/task/actions.ts";
import { useDecided } from "../../../ui/task/next.tsx";
import { DeleteBranchField } from "../../../ui/task/options.tsx";
import type { ActionProps } from "./dialog.ts";

/** By the refusal that it overrules. Forcing always throws uncommitted work away. */
const FORCING = {
  worktree_dirty: "Throw away what only the worktree has",
  has_successors: "Archive it all the same, and throw away what only the worktree has",
};

export function Archive({ task: { id }, onClose }: ActionProps) {
  const [forcing, setForcing] = useState<string>();
  const [force, setForce] = useState(false);
  const [delete_branch, setDeleteBranch] = useState(false);
  const decided = useDecided();
  async function archive() {
    const body = { force, delete_branch };
    const archived = await api.call("task_archive", { id, body }).catch((error) => {
      const refused = Object.entries(FORCING).find(([reason]) => isRefusal(error, reason));
      if (refused) setForcing(refused[1]);
      throw error;
    });
    toast([`Task ${id} archived`, ...branchLines(archived.branch)].join(";"));
    showWarnings(archived);
    decided(id);
  }
  return (
    <FormDialog
      danger={force}
      title={`Archive: task ${id}`}
      submit="Archive"
      onSubmit={archive}
      onClose={onClose}
    >
      <p>{PLAIN_ACTIONS.archive.warning}</p>
      <DeleteBranchField checked={delete_branch} onChange={setDeleteBranch} />
      {forcing && <Check label={forcing} checked={force} onChange={setForce} />}
    </FormDialog>
  );
}

export function Delete({ task: { id }, onClose }: ActionProps) {
  const [delete_branch, setDeleteBranch] = useState(false);
  async function remove() {
    const { branch } = await api.call("task_delete", { id, body: { delete_branch } });
    toast([`Task ${id} deleted`, ...branchLines(branch)].join(";"));
    navigate(href("/"));
  }
  return (
    <FormDialog
      danger
      title={`Delete: task ${id}`}
      submit="Delete"
      onSubmit={remove}
      onClose={onClose}
    >
      <p>Its records and transcripts are removed for good.</p>
      <DeleteBranchField checked={delete_branch} onChange={setDeleteBranch} />
    </FormDialog>
  );
}
