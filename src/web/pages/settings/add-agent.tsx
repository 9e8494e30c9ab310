import { invalid } from "../../../base/errors.ts";
import { api } from "../../api/session.ts";
import { useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";

/** An agent of the user's own has no settings until it has both, so they are saved together. */
export function AddAgent({ onClose }: { onClose(): void }) {
  const draft = useDraft("agent.new", { name: "", command: "", protocol: "acp" });
  async function add() {
    const name = draft.values.name.trim();
    const command = draft.values.command.split("\n").map((word) => word.trim()).filter(Boolean);
    const { settings } = await api.call("setting_list");
    if (settings.some(({ key }) => key === `agents.${name}.command`)) {
      const hint = "Choose another name, or change its settings.";
      throw invalid(`there is an agent called ${name} already`, {
        field: "name",
        hint,
      });
    }
    const agent = { command, protocol: draft.values.protocol };
    await api.call("config_patch", { body: { agents: { [name]: agent } } });
    toast(`Added ${name}`);
  }
  return (
    <FormDialog title="Add an agent" submit="Add it" draft={draft} onSubmit={add} onClose={onClose}>
      <TextField required autofocus label="Name" placeholder="my-agent" {...draft.text("name")} />
      <TextField
        required
        mono
        rows={3}
        label="Command"
        hint="The program and its arguments, one on each line."
        {...draft.text("command")}
      />
      <Select
        label="Protocol"
        options={[["acp", "acp: the Agent Client Protocol"], [
          "text",
          "text: a prompt in, text out",
        ]]}
        {...draft.text("protocol")}
      />
    </FormDialog>
  );
}
