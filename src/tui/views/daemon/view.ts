import type { DurableEvent } from "../../../contract/events.ts";
import type { SettingRow } from "../../../contract/settings.ts";
import { isChanged, isSettingFound } from "../../../display/settings.ts";
import { paint, type Text } from "../../../display/text.ts";
import { offered } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { tabs } from "../../layout/listing.ts";
import { daemonCommands } from "./commands.ts";
import { drawSettings, drawStatus, type Status } from "./draw.ts";
import { drawLog, LogTail } from "./log.ts";
import { changeSetting, resetSetting, settingRows } from "./settings.ts";

const PANES = ["Status", "Settings", "Log"] as const;

const LOG_MS = 1000;

type Pane = typeof PANES[number];

export class DaemonView implements View {
  readonly #ui: Ui;
  readonly #found = new Cursor<SettingRow>(({ key }) => key);
  readonly #log = new LogTail();
  #pane: Pane = "Status";
  #status!: Status;
  #settings: SettingRow[] = [];
  #filter = "";

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  /** The log is read from its file, so following it adds nothing to it. */
  get everyMs(): number | undefined {
    return this.#pane === "Log" ? LOG_MS : undefined;
  }

  async load(signal: AbortSignal): Promise<void> {
    if (this.#pane === "Log") return this.#log.update(this.#status.info);
    const { client } = this.#ui;
    const [info, { agents }, backup, update, settings] = await Promise.all([
      client.call("info", { signal }),
      client.call("agent_list", { signal }),
      client.call("backup_status", { signal }),
      client.call("update_status", { signal }),
      settingRows(this.#ui, signal),
    ]);
    this.#status = { info, agents, backup, update };
    this.#settings = settings;
    this.#find(this.#filter);
  }

  hears({ type }: DurableEvent): boolean {
    return /^(agent|config)\.|\.state_changed$/.test(type);
  }

  draw(frame: Frame): Text[] {
    const head: Text = [paint.bold("Daemon"), "  ", tabs(PANES, this.#pane)];
    if (this.#pane === "Settings") return drawSettings([head], this.#found, this.#filter, frame);
    const rest = { ...frame, height: frame.height - 2 };
    const body = this.#pane === "Log"
      ? drawLog(this.#log.lines, rest)
      : drawStatus(this.#status, rest);
    return [head, "", ...body];
  }

  commands(): Command[] {
    const show = (by: number): Command => {
      const pane = PANES.at((PANES.indexOf(this.#pane) + by) % PANES.length)!;
      return { label: `Show the ${pane.toLowerCase()}`, run: () => this.#turnTo(pane) };
    };
    const print = () => this.#ui.print(["", ...this.#log.lines]);
    const isStatus = this.#pane === "Status";
    return offered(
      ...this.#pane === "Settings" ? this.#onSettings() : [],
      this.#pane === "Log" &&
        { key: "open_row", label: "Print the end of the log, uncut", hint: "print", run: print },
      { ...show(1), key: "tab", hint: show(1).label.split(" ").at(-1) },
      { ...show(-1), key: "shift+tab" },
      ...daemonCommands(this.#ui).map((command) =>
        isStatus ? command : { ...command, hint: undefined }
      ),
    );
  }

  #turnTo(pane: Pane): Promise<void> {
    this.#pane = pane;
    return this.#ui.reload();
  }

  #onSettings(): Command[] {
    const ui = this.#ui;
    const row = this.#found.selected;
    return offered(
      ...this.#found.moves(),
      row && {
        key: "open_row",
        label: "Change the setting",
        hint: "change",
        run: () => changeSetting(ui, row),
      },
      { key: "filter", label: "Filter", hint: "filter", run: () => this.#askFilter() },
      row && isChanged(row) && row.default !== undefined && {
        key: "draft_remove",
        label: "Reset the setting to its default",
        hint: "reset",
        run: () => resetSetting(ui, row),
      },
      this.#filter &&
        { key: "esc", label: "Clear the filter", hint: "all", run: () => this.#find("") },
    );
  }

  async #askFilter(): Promise<void> {
    const initial = this.#filter;
    await this.#ui.ask.text({ label: "Filter", initial, typed: (text) => this.#find(text) })
      .catch(() => this.#find(initial));
  }

  #find(text: string): void {
    this.#filter = text.trim();
    this.#found.show(this.#settings.filter((row) => isSettingFound(row, this.#filter)));
  }
}
