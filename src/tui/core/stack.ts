import type { DurableEvent } from "../../contract/events.ts";
import { Layer } from "./layer.ts";
import type { View } from "./view.ts";

/** The open views. All hear events, and only the one on top is loaded. */
export class Stack {
  readonly #layers: Layer[] = [];
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get top(): Layer | undefined {
    return this.#layers.at(-1);
  }

  /** The view on top, once it has something to show. */
  get shown(): View | undefined {
    return this.top?.loaded ? this.top.view : undefined;
  }

  get views(): View[] {
    return this.#layers.map((layer) => layer.view);
  }

  push(view: View): void {
    this.top?.cover();
    this.top?.view.covered?.();
    this.#layers.push(new Layer(view, this.#changed));
  }

  /** Gives its layer, if it was open. */
  remove(view: View): Layer | undefined {
    const at = this.views.indexOf(view);
    const [layer] = at < 0 ? [] : this.#layers.splice(at, 1);
    layer?.close();
    return layer;
  }

  hear(event: DurableEvent): void {
    for (const layer of this.#layers) if (layer.view.hears?.(event)) layer.loadSoon();
  }

  close(): void {
    for (const layer of this.#layers) layer.close();
  }
}
