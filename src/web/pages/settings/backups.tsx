import { useMemo } from "preact/hooks";
import { backupWords } from "../../../display/maintenance.ts";
import { archiveName } from "../../../maintenance/backup/timing.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { showWarnings, toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { useProjects } from "../../ui/task/queries.ts";

const WHERE = "A path on the machine where vincent runs";

export function BackUp({ onClose }: { onClose(): void }) {
  const draft = useDraft("backup", { path: useMemo(() => `~/${archiveName(Date.now())}`, []) });
  async function backUp() {
    const backup = await api.call("daemon_backup", { body: { path: draft.values.path.trim() } });
    toast(`The backup ${backupWords(backup)}`);
    showWarnings(backup);
  }
  return (
    <FormDialog
      title="Back up now"
      submit="Back up"
      draft={draft}
      onSubmit={backUp}
      onClose={onClose}
    >
      <p>It holds the database, the transcripts and your settings. Tasks go on meanwhile.</p>
      <TextField required autofocus mono label="Back up to" hint={WHERE} {...draft.text("path")} />
    </FormDialog>
  );
}

export function ImportTask({ onClose }: { onClose(): void }) {
  const draft = useDraft("import", { path: "", task_id: "", project_id: "" });
  const projects = (useProjects().data ?? []).map(({ id, name }) => [`${id}`, name] as const);
  async function bringBack() {
    const { path, task_id, project_id } = draft.values;
    const ids = { task_id: Number(task_id), project_id: Number(project_id) || undefined };
    await api.call("task_import", { body: { path: path.trim(), ...ids } });
    navigate(href(`/tasks/${ids.task_id}`));
  }
  return (
    <FormDialog
      title="Import a task"
      submit="Import"
      draft={draft}
      onSubmit={bringBack}
      onClose={onClose}
    >
      <p>An archived task comes back from a backup, with its id and transcripts.</p>
      <TextField required autofocus mono label="Backup" hint={WHERE} {...draft.text("path")} />
      <div class="field-row">
        <TextField required type="number" min={1} label="Task id" {...draft.text("task_id")} />
        <Select
          label="Into project"
          options={[["", "The one that it had"], ...projects]}
          {...draft.text("project_id")}
        />
      </div>
    </FormDialog>
  );
}
