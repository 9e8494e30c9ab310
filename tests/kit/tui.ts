import xterm from "@xterm/headless";
import assert from "node:assert/strict";
import { connect } from "../../src/client/discovery.ts";
import { startTui } from "../../src/tui/start.ts";
import { exists } from "./files.ts";
import { writeFile } from "./installation.ts";
import { until } from "./wait.ts";

export const WIDTHS = [60, 140];

// deno-fmt-ignore
const SEQUENCES = {
  enter: "\r", tab: "\t", space: " ", backspace: "\x7f", esc: "\x1b", "shift+tab": "\x1b[Z",
  up: "\x1b[A", down: "\x1b[B", right: "\x1b[C", left: "\x1b[D", home: "\x1b[H", end: "\x1b[F",
  pgup: "\x1b[5~", pgdown: "\x1b[6~", f1: "\x1bOP", f2: "\x1bOQ",
};

/**
 * The terminal UI, in this process, on an emulated terminal, against `app`'s daemon. `editor` is
 * shell text that gets the file as `$1`. Unless `firstRun`, the warning has been accepted.
 */
export async function openTui(app, { columns = 100, rows = 30, ...options } = {}) {
  const { coloured = true, firstRun = false, editor = "exit 1" } = options;
  const memoryFile = `${app.dataDir}/tui.json`;
  if (!firstRun && !exists(memoryFile)) writeFile(memoryFile, '{"warned": true}');
  const screen = new Screen(columns, rows);
  const script = (name, text) => writeFile(`${app.scratch}/${name}`, `#!/bin/sh\n${text}\n`, 0o755);
  const env = {
    ...app.env,
    EDITOR: script("editor", editor),
    BROWSER: script("browser", 'echo "$1" > "$SCRATCH/browsed"'),
  };
  const { app: ui, ended } = await startTui({
    client: connect({ config: app.configDir, data: app.dataDir }),
    device: screen.device({ coloured, env }),
    memoryFile,
    here: { project: () => Promise.resolve(app.project?.id) },
  });
  return Object.assign(screen, {
    ended,
    ui,
    async [Symbol.asyncDispose]() {
      ui.quit();
      await ended;
      await screen.flushed();
      screen.terminal.dispose();
    },
  });
}

class Screen {
  /** Everything that was written, escape sequences included. */
  written = "";
  /** The UI's clock for keys. Only reading the screen takes time, however slow the machine. */
  #now = 0;
  #listener;
  #typed = Promise.resolve();

  constructor(cols, rows) {
    this.terminal = new xterm.Terminal({ cols, rows, scrollback: 50_000, allowProposedApi: true });
  }

  device(facts) {
    return {
      ...facts,
      size: () => ({ columns: this.terminal.cols, rows: this.terminal.rows }),
      now: () => this.#now,
      write: (text) => {
        this.written += text;
        this.terminal.write(text);
      },
      listen: (listener) => {
        this.#listener = listener;
        return { [Symbol.dispose]: () => this.#listener = undefined };
      },
    };
  }

  flushed() {
    return new Promise((resolve) => this.terminal.write("", resolve));
  }

  /** Keys by their names in `tui.keys`. They may be pressed ahead, as a user may. */
  press(...keys) {
    const control = (key) => String.fromCharCode(key.charCodeAt(5) & 31);
    for (const key of keys) {
      this.type(SEQUENCES[key] ?? (key.startsWith("ctrl+") ? control(key) : key));
    }
  }

  type(text) {
    this.#typed = this.#typed.then(async () => {
      (await until("the keyboard to be read", () => this.#listener)).input(text);
      // A second one tells it from the start of a sequence, and the UI drops this unknown one.
      if (text === "\x1b") this.#listener?.input("\x1b[0n");
    });
  }

  /** Runs a command through `:`. */
  choose(label) {
    this.type(`:${label}\r`);
  }

  async resize(columns, rows = this.terminal.rows) {
    await this.flushed();
    this.terminal.resize(columns, rows);
    this.#listener.resized();
  }

  /** The scrollback and the live region, a line for each row of the terminal. */
  lines() {
    const buffer = this.terminal.buffer.active;
    const row = (_, index) => buffer.getLine(index).translateToString(true).trimEnd();
    return Array.from({ length: buffer.length }, row);
  }

  text() {
    return this.lines().join("\n").trimEnd();
  }

  /** Waits until `wanted`, a pattern or a text, is in the terminal, and returns all that is. */
  shows(wanted) {
    return this.#until(`${wanted}`, (text) => has(text, wanted));
  }

  /** As `shows`, but the next key comes before anyone could have read it. */
  flashes(wanted) {
    return this.#until(`${wanted}`, (text) => has(text, wanted), 0);
  }

  /** Presses a key and keeps it down for `ms`, as a keyboard repeats it. */
  hold(key, ms) {
    for (let held = 0; held < ms; held += 100) {
      this.press(key);
      this.#typed = this.#typed.then(() => this.#now += 100);
    }
  }

  hides(unwanted) {
    return this.#until(`no ${unwanted}`, (text) => !has(text, unwanted));
  }

  /** Waits until the terminal ends with these lines. Ages, times and commits are `1s`, `12:00`, `abc1234`. */
  endsWith(...lines) {
    const wanted = lines.join("\n");
    return this.#until(`this end:\n${wanted}\n`, (text) => steady(text).endsWith(wanted));
  }

  async #until(what, holds, readingMs = 1000) {
    await until(() => `${what} in:\n${this.text()}`, async () => {
      await this.#typed;
      await this.flushed();
      return holds(this.text());
    });
    this.#now += readingMs;
    assert.equal(this.terminal.buffer.active.type, "normal");
    return this.text();
  }
}

function has(text, wanted) {
  return typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
}

function steady(text) {
  return text.replace(/[ \d]\d[sm]\b/g, " 1s").replace(/\b\d\d:\d\d\b/g, "12:00")
    .replace(/\b[\da-f]{7}\b/g, "abc1234");
}
