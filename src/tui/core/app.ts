import type { Client } from "../../client/client.ts";
import { type Notice, subscribe } from "../../client/events.ts";
import { paint, type Text } from "../../display/text.ts";
import { Drafts } from "../prompts/drafts.ts";
import { keyOf } from "../prompts/prompt.ts";
import { Questions } from "../prompts/questions.ts";
import type { Device } from "../terminal/device.ts";
import { openBrowser, runEditor, throughFile } from "../terminal/programs.ts";
import { Session } from "../terminal/session.ts";
import { compose } from "./chrome.ts";
import { bind, type Bound, warningLines } from "./commands.ts";
import { errorText } from "./errors.ts";
import type { Frame } from "./frame.ts";
import { KeyTiming } from "./key-timing.ts";
import { Keyboard } from "./keyboard.ts";
import type { Layer } from "./layer.ts";
import type { Memory } from "./memory.ts";
import { Painter } from "./painter.ts";
import { Reviews } from "./reviews.ts";
import { fetchSettings } from "./settings.ts";
import { Stack } from "./stack.ts";
import type { Command, Here, Settings, Ui, View } from "./view.ts";

/** Ages and running times move on without an event. */
const TICK_MS = 1000;
const LOST = paint.yellow("Lost the daemon; waiting for it (vincent daemon start)");
const TOO_SOON = paint.yellow("This has only just appeared, so that key did nothing");

export interface Parts {
  client: Client;
  device: Device;
  memory: Memory;
  settings: Settings;
  here: Here;
  /** The commands of every view. */
  globals(app: App): Command[];
  /** Given here, since nearly every view leads to it, and it leads back to them. */
  taskView(ui: Ui, id: number): View;
}

/** Holds the open views, feeds them events, and shows the one on top. */
export class App implements Ui {
  readonly client: Client;
  readonly memory: Memory;
  readonly here: Here;
  readonly session: Session;
  readonly ask: Questions;
  readonly reviews = new Reviews();
  settings: Settings;
  readonly #parts: Parts;
  readonly #ended = new AbortController();
  readonly #stack = new Stack(() => this.#painter.redraw());
  readonly drafts: Drafts = new Drafts(() => this.#stack.top?.view.subject);
  readonly #keyTiming = new KeyTiming(() => this.#parts.device.now());
  readonly #keyboard = new Keyboard({
    commands: () => this.commands(),
    scene: () => this.#stack.top,
    pressed: () => this.#message = undefined,
    tooSoon: () => this.say(TOO_SOON),
    finished: (wasDone) => {
      // With a prompt open, what ended was one of its keys.
      if (!this.ask.isOpen) this.drafts.commandEnded(wasDone);
      return this.reload();
    },
    failed: (error) => this.say(errorText(error)),
    changed: () => this.#painter.redraw(),
  }, this.#keyTiming);
  readonly #painter: Painter;
  #message: Text;
  #lost = false;
  #editing?: Promise<unknown>;
  #busyTicks = 0;
  #crash?: { error: unknown };

  constructor(parts: Parts) {
    this.#parts = parts;
    ({ client: this.client, memory: this.memory, here: this.here } = parts);
    this.settings = parts.settings;
    this.client.onWarning = (warning) => this.print(warningLines([warning]));
    this.ask = new Questions((create) => this.#keyboard.ask(create), this, this.drafts);
    this.session = new Session(parts.device, {
      input: (input) => {
        const key = keyOf(input);
        if ((key === "esc" || key === "ctrl+c") && this.#keyboard.stop()) return;
        if (key === "ctrl+c") this.quit();
        else this.#keyboard.hear(input);
      },
      resized: () => this.#painter.redraw(),
      closed: () => this.quit(),
    });
    this.#painter = new Painter(this.session, () => this.#live(), (error) => {
      this.#crash = { error };
      this.quit();
    });
  }

  /** Runs `start` once events flow, and returns when the user quits, with the terminal restored. */
  async run(start: () => Promise<void>): Promise<void> {
    const { signal } = this.#ended;
    const ticks = setInterval(() => this.#tick(), TICK_MS);
    const connected = Promise.withResolvers<void>();
    try {
      this.session.take();
      this.#keyboard.run(() => connected.promise.then(start));
      for await (const notice of subscribe(this.client, { signal })) {
        await this.#hear(notice);
        connected.resolve();
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      if (this.#crash) throw this.#crash.error;
      this.print(this.#farewell(this.#stack.top));
    } finally {
      this.quit();
      clearInterval(ticks);
      this.#stack.close();
      this.#painter.release();
      // An editor that was told to end has the terminal to put back, and we its file to remove.
      await this.#editing?.catch(() => {});
    }
  }

  quit(): void {
    this.#ended.abort();
  }

  /** The open views, the one on show last. */
  get views(): View[] {
    return this.#stack.views;
  }

  commands(): Bound[] {
    const own = this.#stack.shown?.commands() ?? [];
    const all = [...own, ...this.#parts.globals(this)]
      .map((command) => ({ ...command, run: () => this.ask.untilAccepted(() => command.run()) }));
    return bind(all, this.settings.keys);
  }

  frame(): Frame {
    const { columns, rows } = this.#parts.device.size();
    return { width: columns, height: rows - 1, now: Date.now(), keys: this.settings.keys };
  }

  open(view: View): Promise<void> {
    this.#stack.push(view);
    return this.reload();
  }

  openTask(id: number): Promise<void> {
    return this.open(this.#parts.taskView(this, id));
  }

  close(view: View): void {
    const layer = this.#stack.remove(view);
    if (!layer) return;
    this.print(this.#farewell(layer));
    this.reload();
  }

  async reload(): Promise<void> {
    if (!this.#ended.signal.aborted) await this.#stack.top?.load();
  }

  print(lines: readonly Text[]): void {
    this.#painter.print(lines);
  }

  say(message: Text): void {
    this.#message = message;
    this.#painter.redraw();
  }

  stoppable(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    return this.#keyboard.stoppable((signal) =>
      work(AbortSignal.any([signal, this.#ended.signal]))
    );
  }

  edit(text: string | ReadableStream<Uint8Array>, name: string): Promise<string> {
    return this.#editing = throughFile(text, name, (path) => this.#runEditor(path));
  }

  editFile(path: string): Promise<void> {
    return this.#editing = this.#runEditor(path);
  }

  #runEditor(path: string): Promise<void> {
    return this.away(() => runEditor(path, this.#parts.device.env, this.#ended.signal));
  }

  browse(url: string): void {
    openBrowser(url, this.#parts.device.env);
    this.say(`Opened ${url}`);
  }

  suspend(): Promise<void> {
    return this.away(() => this.#parts.device.suspend());
  }

  async away(work: () => Promise<void> | void): Promise<void> {
    this.#painter.release();
    // Output would pile up unseen. The command's end loads the view again.
    this.#stack.top?.cover();
    try {
      await work();
    } finally {
      if (!this.#ended.signal.aborted) this.session.take();
      this.#painter.redraw();
    }
  }

  #farewell(layer: Layer | undefined): Text[] {
    return (layer?.loaded && layer.view.farewell?.(this.frame())) || [];
  }

  async #hear(notice: Notice): Promise<void> {
    if (notice.kind === "event") {
      if (notice.event.type === "config.changed") await this.#readSettings();
      return this.#stack.hear(notice.event);
    }
    this.#lost = notice.kind === "disconnected";
    if (!this.#lost) {
      // The file may have been edited while no daemon watched it.
      await this.#readSettings();
      this.reload();
    }
    this.#painter.redraw();
  }

  async #readSettings(): Promise<void> {
    // The stream tells of an outage, and they are read again after it.
    this.settings = await fetchSettings(this.client, this.#ended.signal).catch(() => this.settings);
    this.#painter.redraw();
  }

  #tick(): void {
    this.#busyTicks = this.#keyboard.isHolding && this.session.isHeld ? this.#busyTicks + 1 : 0;
    this.#painter.redraw();
  }

  #live(): Text[] {
    const { top, shown: view } = this.#stack;
    const notices = [
      this.#lost && LOST,
      top?.failure !== undefined && errorText(top.failure),
      this.#busyTicks > 1 && this.#keyboard.isHolding && paint.dim("Working…"),
      this.#message,
    ].filter(Boolean);
    const scene = { view, prompt: this.#keyboard.prompt, commands: this.commands(), notices };
    this.#keyTiming.offer(scene.commands.find(({ decides }) => decides)?.decides);
    this.session.region.hyperlinks = this.settings.hyperlinks;
    return compose(scene, this.frame());
  }
}
