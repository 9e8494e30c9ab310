import { readLedger } from "../../../client/ledger.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { Delivery, Outcome } from "../../../contract/triggers.ts";
import type { Text } from "../../../display/text.ts";
import { OUTCOMES } from "../../../display/trigger.ts";
import { offered } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { drawLedger } from "./draw.ts";

const PAGE = 100;

export class LedgerView implements View {
  /** Only a delivery that fires is announced. */
  readonly everyMs = 2000;
  readonly #deliveries = new Cursor<Delivery>(({ id }) => id);
  readonly #ui: Ui;
  readonly #id: string;
  #outcome?: Outcome;
  #rows = PAGE;
  #hasOlder = false;

  constructor(ui: Ui, id: string) {
    this.#ui = ui;
    this.#id = id;
  }

  async load(signal: AbortSignal): Promise<void> {
    if (this.#deliveries.index === this.#rows - 1) this.#rows += PAGE;
    const wanted = { id: this.#id, outcome: this.#outcome, rows: this.#rows, signal };
    const { deliveries, next_before } = await readLedger(this.#ui.client, wanted);
    this.#deliveries.show(deliveries);
    this.#hasOlder = next_before !== null;
  }

  hears({ type }: DurableEvent): boolean {
    return type === "trigger.fired";
  }

  draw(frame: Frame): Text[] {
    const state = { rows: this.#deliveries, outcome: this.#outcome, hasOlder: this.#hasOlder };
    return drawLedger({ id: this.#id, ...state }, frame);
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
      { key: "scope", label: "Show one outcome", hint: "outcome", run: () => this.#narrow() },
    );
  }

  async #narrow(): Promise<void> {
    const outcomes = Object.entries(OUTCOMES)
      .map(([value, { label }]) => ({ value: value as Outcome, label }));
    this.#outcome = await this.#ui.ask.pick<Outcome | undefined>({
      label: "Outcome",
      choices: [{ value: undefined, label: "All outcomes" }, ...outcomes],
      initial: this.#outcome,
    });
    this.#rows = PAGE;
    this.#deliveries.show([]);
  }
}
