import type { Client } from "../../client/client.ts";
import type { Bindings, FixedKey, KeyOperation } from "../../config/schema/bindings.ts";
import type { DurableEvent } from "../../contract/events.ts";
import type { Text } from "../../display/text.ts";
import type { Drafts } from "../prompts/drafts.ts";
import type { Questions } from "../prompts/questions.ts";
import type { Frame, Screen } from "./frame.ts";
import type { Memory } from "./memory.ts";
import type { Reviews } from "./reviews.ts";

/** In a frame lower than this, a view spends no line on ornament. */
export const SHORT = 10;

/** Something that the user can do now. Keys, the footer, `?` and `:` all come from these. */
export interface Command {
  label: string;
  /** Of two commands with one key, the first has it. With no key it is reached through `:`. */
  key?: KeyOperation | FixedKey;
  /** Its word in the footer, if it belongs there. Earlier ones stay when room is short. */
  hint?: string;
  /** Too plain for `:` and `?`, as moving the cursor is. */
  hidden?: boolean;
  /**
   * The `decision` of the task or chat whose request it settles. Its key is dropped when it repeats,
   * and for a moment after that request has replaced another.
   */
  decides?: string;
  /** What it throws is shown. Keys wait until it ends or asks something; then the view reloads. */
  run(): unknown;
}

export interface View {
  /** What it shows, such as `task 7`. Text left in a prompt comes back only for the same. */
  readonly subject?: string;
  draw(frame: Frame): Text[];
  commands(): Command[];
  /** Fetches what it shows. Never called twice at once, nor while another view covers it. */
  load?(signal: AbortSignal): Promise<void>;
  /** Hears every event, covered or not, and says whether to load again. */
  hears?(event: DurableEvent): boolean;
  /** Also load this often, for changes that no event announces. */
  readonly everyMs?: number;
  /** Another view is about to cover it. */
  covered?(): void;
  /** The user is about to close it, or to quit. What was entered goes to `ui.drafts`. */
  leaving?(): void;
  /** What it leaves in the scrollback when it is closed. */
  farewell?(frame: Frame): Text[];
}

export interface Settings {
  keys: Bindings;
  groupBy: ("project" | "workflow")[];
  hyperlinks: boolean;
}

/** What the core does for a view. */
export interface Ui extends Screen {
  readonly client: Client;
  readonly settings: Settings;
  readonly memory: Memory;
  /** By task, what the user has seen and said of its diff. */
  readonly reviews: Reviews;
  /** Prompts, shown under the view. `esc` in one ends the command that asked. */
  readonly ask: Questions;
  readonly drafts: Drafts;
  /** The checkout that the user started in, if it is one. */
  readonly here: Here;
  /** Covers the present view until `esc` or `close`. Resolves once the new one has loaded. */
  open(view: View): Promise<void>;
  openTask(id: number): Promise<void>;
  close(view: View): void;
  /** Loads the present view again, and resolves once that is done. */
  reload(): Promise<void>;
  /** Shows a message above the footer until the next key. */
  say(message: Text): void;
  /** Until `work` ends, `esc` and `ctrl+c` abort its signal and do nothing else. */
  stoppable(work: (signal: AbortSignal) => Promise<void>): Promise<void>;
  editFile(path: string): Promise<void>;
  /** Lends the terminal to another program. */
  away(work: () => Promise<void>): Promise<void>;
  browse(url: string): void;
}

export interface Here {
  /** The id of its project. With `register`, one is made if it has none. */
  project(options?: { register: boolean }): Promise<number | undefined>;
}
