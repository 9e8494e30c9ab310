import { plural } from "../../../base/text.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { Project } from "../../../contract/projects.ts";
import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { paint, type Text } from "../../../display/text.ts";
import { offered, succeeded } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { createWorkflow } from "./create.ts";
import { deleteWorkflow } from "./delete.ts";
import { drawWorkflows, wholeWorkflow } from "./draw.ts";

export class WorkflowsView implements View {
  readonly #ui: Ui;
  /** By file, as an edit may change the name, and a broken file may share another's. */
  readonly #entries = new Cursor<WorkflowEntry>(({ file, name }) => file ?? name);
  #projects: Project[] = [];
  /** Whose workflows are listed beside the global ones. Null is nobody's, by choice. */
  #projectId?: number | null;

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  get #project(): Project | undefined {
    return this.#projects.find(({ id }) => id === this.#projectId);
  }

  async load(signal: AbortSignal): Promise<void> {
    const { client, here } = this.#ui;
    this.#projects = await client.call("project_list", { signal });
    if (this.#projectId === undefined) this.#projectId = await here.project();
    const query = { project_id: this.#project?.id };
    this.#entries.show((await client.call("workflow_list", { query, signal })).workflows);
  }

  hears({ type }: DurableEvent): boolean {
    return type === "workflow.registry_changed" || type.startsWith("project.");
  }

  draw(frame: Frame): Text[] {
    return drawWorkflows(this.#entries, this.#project, frame);
  }

  commands(): Command[] {
    const entry = this.#entries.selected;
    return offered(
      ...this.#entries.moves(),
      entry && {
        key: "open_row",
        label: entry.error ? "Print every finding" : "Print the graph",
        hint: entry.error ? "findings" : "graph",
        run: () => this.#print(entry),
      },
      entry && {
        key: "editor",
        label: entry.file ? "Edit the workflow" : "Edit a copy of this built-in workflow",
        hint: "edit",
        run: () => entry.file ? this.#edit(entry.file) : this.#create(entry),
      },
      { key: "add", label: "Create a workflow", hint: "create", run: () => this.#create() },
      entry?.file && !entry.error && { label: "Copy the workflow", run: () => this.#create(entry) },
      entry?.file &&
        { key: "delete", label: "Delete the workflow", run: () => deleteWorkflow(this.#ui, entry) },
      this.#projects.length > 0 &&
        { key: "scope", label: "Choose the project", hint: "project", run: () => this.#rescope() },
    );
  }

  async #print(entry: WorkflowEntry): Promise<void> {
    const { client } = this.#ui;
    const { graphLines } = await import("./draw.ts");
    const graph = entry.error ? [] : await graphLines(client, entry.name, this.#project?.id);
    this.#ui.print(wholeWorkflow(entry, graph, this.#ui.frame().width));
  }

  async #create(from?: WorkflowEntry): Promise<void> {
    const { file } = await createWorkflow(this.#ui, this.#project, from);
    await this.#edit(file);
  }

  async #edit(file: string): Promise<void> {
    const ui = this.#ui;
    await ui.editFile(file);
    await ui.reload();
    this.#entries.moveTo(file);
    const entry = this.#entries.items.find((each) => each.file === file);
    if (entry?.fault) {
      return ui.say(paint.yellow(`Saved, but it cannot run: ${entry.fault.message}`));
    }
    if (!entry?.error) return ui.say(succeeded(entry && `${entry.name} is valid`));
    const errors = plural(entry.errors?.length ?? 1, "error");
    const effect = entry.last_good ? "its last good version runs" : "it cannot run";
    ui.say(
      paint.yellow(`Saved with ${errors}, so ${effect}. ${ui.settings.keys.editor} edits it.`),
    );
  }

  async #rescope(): Promise<void> {
    const choices = this.#projects.map(({ id, name }) => ({ value: id, label: name }));
    this.#projectId = await this.#ui.ask.pick<number | null>({
      label: "Project",
      choices: [...choices, { value: null, label: "None", note: "built-in and global only" }],
      initial: this.#projectId,
    });
  }
}
