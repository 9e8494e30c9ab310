import { taskOf } from "../../../client/events.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { Try } from "../../../contract/tasks/tasks.ts";
import type { Text } from "../../../display/text.ts";
import { applies, type TaskAction } from "../../actions/action.ts";
import { offered, succeeded } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { drawTries, finalMessages } from "./draw.ts";

/** The tries of one job, side by side. */
export class CompareView implements View {
  readonly #ui: Ui;
  readonly #id: number;
  readonly #pick: TaskAction;
  readonly #tries = new Cursor<Try>(({ id }) => id);

  /** `id` is any one of them. */
  constructor(ui: Ui, id: number, pick: TaskAction) {
    this.#ui = ui;
    this.#id = id;
    this.#pick = pick;
  }

  /** Time and cost move on without an event. */
  get everyMs(): number | undefined {
    return this.#tries.items.some(({ state }) => state === "running") ? 3000 : undefined;
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#tries.show(await this.#ui.client.call("task_compare", { id: this.#id, signal }));
  }

  hears(event: DurableEvent): boolean {
    return this.#tries.items.some(({ id }) => id === taskOf(event));
  }

  draw(frame: Frame): Text[] {
    return drawTries(this.#tries, frame);
  }

  commands(): Command[] {
    const ui = this.#ui;
    const { key, label, hint } = this.#pick;
    const { selected, items } = this.#tries;
    return offered(
      ...this.#tries.moves(),
      selected && applies(this.#pick, selected) &&
        { key, label, hint, run: () => this.#keep(selected) },
      selected &&
        {
          key: "open_row",
          label: "Open the try",
          hint: "open",
          run: () => ui.openTask(selected.id),
        },
      {
        key: ">",
        label: "Print every final message",
        hint: "messages",
        run: () => ui.print(finalMessages(items)),
      },
    );
  }

  async #keep(task: Try): Promise<void> {
    const ui = this.#ui;
    const message = await (await this.#pick.prepare(ui, [task]))(task);
    ui.close(this);
    ui.say(succeeded(message));
  }
}
