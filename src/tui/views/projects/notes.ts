import type { Project } from "../../../contract/projects.ts";
import { size } from "../../../display/format.ts";
import { indented } from "../../../display/text.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";

/** Opens in the editor one of the scratch notes that the project's agents share. */
export async function editNote(ui: Ui, { id }: Project): Promise<void> {
  const { client, ask } = ui;
  ask.about(`project ${id}`);
  const { files } = await client.call("scratch_list", { id });
  const choices = files.map((file) => ({
    value: file.name,
    label: file.name,
    note: size(file.size),
  }));
  const picked = await ask.pick({
    label: "Note",
    choices: [...choices, { value: "", label: "A new note" }],
  });
  const name = picked ||
    (await ask.text({ label: "Name", placeholder: "such as plan.md", required: true })).trim();
  const old = picked ? await client.call("scratch_read", { id, name }) : undefined;
  const content = await ask.edit(old?.content ?? "", name);
  if (content === (old?.content ?? "")) return ui.say("Nothing changed");
  try {
    await client.call("scratch_write", {
      id,
      name,
      body: { content, if_version: old?.version ?? "new" },
    });
  } catch (error) {
    ui.print(["", ...indented(content, "")]);
    throw error;
  }
  ui.say(succeeded(`Saved ${name}`));
}
