import type { Info } from "../../../contract/daemon.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { Project } from "../../../contract/projects.ts";
import type { Text } from "../../../display/text.ts";
import { addProject } from "../../actions/project.ts";
import { offered } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { editProject, removeProject } from "./actions.ts";
import { drawProjects } from "./draw.ts";
import { editNote } from "./notes.ts";

export class ProjectsView implements View {
  readonly #ui: Ui;
  readonly #projects = new Cursor<Project>(({ id }) => id);
  #info!: Info;

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#info = await this.#ui.client.call("info", { signal });
    this.#projects.show(await this.#ui.client.call("project_list", { signal }));
  }

  hears({ type }: DurableEvent): boolean {
    return /^(project|config)\./.test(type) || type === "task.state_changed";
  }

  draw(frame: Frame): Text[] {
    return drawProjects(this.#projects, this.#info, frame);
  }

  commands(): Command[] {
    const ui = this.#ui;
    const project = this.#projects.selected;
    const edit = project && { label: "Edit the project", run: () => editProject(ui, project) };
    return offered(
      ...this.#projects.moves(),
      edit && { ...edit, key: "open_row", hint: "edit" },
      edit && { ...edit, key: "editor", hidden: true },
      { key: "add", label: "Add a project", hint: "add", run: () => this.#add() },
      project &&
        { label: "Read or edit a note that its agents share", run: () => editNote(ui, project) },
      project && {
        key: "delete",
        label: "Remove the project",
        hint: "remove",
        run: () => removeProject(ui, project),
      },
    );
  }

  async #add(): Promise<void> {
    const isRegistered = await this.#ui.here.project();
    const { id } = await addProject(this.#ui, isRegistered ? undefined : Deno.cwd());
    await this.#ui.reload();
    this.#projects.moveTo(id);
  }
}
