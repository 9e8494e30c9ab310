import type { DurableEvent } from "../../../contract/events.ts";
import type { Project } from "../../../contract/projects.ts";
import type { TriggerRow } from "../../../contract/triggers.ts";
import type { Text } from "../../../display/text.ts";
import { offered } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { changeConduct, deleteTrigger, editTrigger, switchAll, switchOne } from "./changes.ts";
import { createTrigger } from "./create.ts";
import { drawTriggers } from "./draw.ts";
import { judgeSample, pollDry } from "./dry-run.ts";
import { LedgerView } from "./ledger.ts";

export class TriggersView implements View {
  /** No event tells of a changed file, or of a poll like the last. */
  readonly everyMs = 2000;
  readonly #ui: Ui;
  readonly #rows = new Cursor<TriggerRow>(({ id }) => id);
  readonly #samples = new Map<string, string>();
  #enabled = false;
  #projects: Project[] = [];

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#projects = await this.#ui.client.call("project_list", { signal });
    const { enabled, triggers } = await this.#ui.client.call("trigger_list", { signal });
    this.#enabled = enabled;
    this.#rows.show(triggers);
  }

  hears({ type }: DurableEvent): boolean {
    return type.startsWith("trigger.");
  }

  draw(frame: Frame): Text[] {
    const state = { rows: this.#rows, enabled: this.#enabled, projects: this.#projects };
    return drawTriggers(state, frame);
  }

  commands(): Command[] {
    const row = this.#rows.selected;
    return [
      ...this.#rows.moves(),
      ...row ? this.#on(row) : [],
      { key: "add", label: "Create a trigger", hint: "create", run: () => this.#create() },
      {
        key: "scope",
        label: `Switch all triggers ${this.#enabled ? "off" : "on"}`,
        run: () => switchAll(this.#ui, !this.#enabled),
      },
    ];
  }

  #on(row: TriggerRow): Command[] {
    const ui = this.#ui;
    const { id, valid, enabled, source_type } = row;
    const polls = source_type !== "http" && source_type !== "schedule";
    return offered(
      {
        key: "open_row",
        label: "Show the ledger",
        hint: "ledger",
        run: () => ui.open(new LedgerView(ui, id)),
      },
      valid && {
        key: "pause",
        label: enabled ? "Disable the trigger" : "Enable the trigger",
        hint: enabled ? "disable" : "enable",
        run: () => switchOne(ui, row),
      },
      { key: "editor", label: "Edit the trigger", hint: "edit", run: () => editTrigger(ui, id) },
      valid && polls &&
        { key: "retry", label: "Dry run: poll now", hint: "dry run", run: () => pollDry(ui, id) },
      valid && {
        key: "retry",
        label: "Dry run: judge a sample event",
        hint: "dry run",
        run: () => judgeSample(ui, id, this.#samples),
      },
      valid && { label: "Change how its work starts", run: () => changeConduct(ui, id) },
      { key: "delete", label: "Delete the trigger", run: () => deleteTrigger(ui, row) },
    );
  }

  async #create(): Promise<void> {
    const id = await createTrigger(this.#ui);
    await this.#ui.reload();
    this.#rows.moveTo(id);
  }
}
