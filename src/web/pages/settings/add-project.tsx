import { addedWords } from "../../../display/project.ts";
import { api } from "../../api/session.ts";
import { filled, useDraft } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { toast } from "../../ui/feedback/toast.tsx";

export const PATH_HINT = "Its checkout on the machine where vincent runs, such as ~/code/shop";

export function AddProject({ onClose }: { onClose?(): void }) {
  const draft = useDraft("project.new", { path: "", name: "", default_branch: "" });
  async function add() {
    const { path, name, default_branch } = draft.values;
    const rest = filled({ name: name.trim(), default_branch: default_branch.trim() });
    toast(addedWords(await api.call("project_create", { body: { path: path.trim(), ...rest } })));
    onClose?.();
  }
  return (
    <Form submit="Add the project" draft={draft} onSubmit={add} onCancel={onClose}>
      <TextField required autofocus mono label="Path" hint={PATH_HINT} {...draft.text("path")} />
      <div class="field-row">
        <TextField label="Name" placeholder="The repository's" {...draft.text("name")} />
        <TextField
          label="Default branch"
          placeholder="Found by itself"
          {...draft.text("default_branch")}
        />
      </div>
    </Form>
  );
}
