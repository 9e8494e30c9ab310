import type { DurableEvent } from "../../../contract/events.ts";
import type { Delivery } from "../../../contract/triggers.ts";
import type { Text } from "../../../display/text.ts";
import { offered } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { drawLedger } from "./draw.ts";

const NEWEST = 500;

export class LedgerView implements View {
  /** Only a delivery that fires is announced. */
  readonly everyMs = 2000;
  readonly #deliveries = new Cursor<Delivery>(({ id }) => id);
  readonly #ui: Ui;
  readonly #id: string;

  constructor(ui: Ui, id: string) {
    this.#ui = ui;
    this.#id = id;
  }

  async load(signal: AbortSignal): Promise<void> {
    const request = { id: this.#id, query: { limit: NEWEST }, signal };
    this.#deliveries.show((await this.#ui.client.call("trigger_deliveries", request)).deliveries);
  }

  hears({ type }: DurableEvent): boolean {
    return type === "trigger.fired";
  }

  draw(frame: Frame): Text[] {
    return drawLedger(this.#id, this.#deliveries, frame);
  }

  commands(): Command[] {
    const task = this.#deliveries.selected?.task_id;
    return offered(
      ...this.#deliveries.moves(),
      task && {
        key: "open_row",
        label: "Open its task",
        hint: "task",
        run: () => this.#ui.openTask(task),
      },
    );
  }
}
