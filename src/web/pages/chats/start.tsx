import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { filled, useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Dialog, FormDialog } from "../../ui/layout/dialog.tsx";
import { NO_SELECTION, SelectionFields, selectionOf } from "../../ui/task/options.tsx";
import { useProjects } from "../../ui/task/queries.ts";

export function StartChat({ project: wanted, onClose }: { project?: number; onClose(): void }) {
  const projects = useProjects();
  const draft = useDraft(`new-chat.${wanted ?? ""}`, {
    project: String(wanted),
    title: "",
    base_branch: "",
    ...NO_SELECTION,
  });
  const { project: picked, title, base_branch } = draft.values;
  const all = projects.data ?? [];
  const project = all.find(({ id }) => String(id) === picked) ?? all[0];
  if (!project) {
    return (
      <Dialog title="New chat" onClose={onClose}>
        <Loaded query={projects}>
          {() => (
            <Empty title="A chat needs a project">
              <a class="button" href={href("/new")}>Add a repository</a>
            </Empty>
          )}
        </Loaded>
      </Dialog>
    );
  }
  const body = { project_id: project.id, title, ...filled({ base_branch }), ...selectionOf(draft) };
  const start = async () =>
    navigate(href(`/chats/${(await api.call("chat_create", { body })).id}`));
  return (
    <FormDialog
      title="New chat"
      submit="Start the chat"
      draft={draft}
      onSubmit={start}
      onClose={onClose}
    >
      <TextField
        required
        autofocus
        label="Title"
        placeholder="What is it about?"
        {...draft.text("title")}
      />
      <div class="field-row">
        <Select
          label="Project"
          options={all.map(({ id, name }) => [String(id), name])}
          {...draft.text("project")}
          value={String(project.id)}
        />
        <TextField
          mono
          label="Base branch"
          placeholder={project.default_branch}
          {...draft.text("base_branch")}
        />
      </div>
      <SelectionFields draft={draft} />
      <p class="hint">The agent runs full-auto: it can do whatever you can.</p>
    </FormDialog>
  );
}
