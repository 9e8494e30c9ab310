import type { Bindings } from "../../config/schema/bindings.ts";
import type { Text } from "../../display/text.ts";

/** What a view is drawn into. Longer lines are cut, and so are further ones. */
export interface Frame {
  width: number;
  height: number;
  now: number;
  keys: Bindings;
}

/** The terminal, as a view or a prompt may use it. */
export interface Screen {
  frame(): Frame;
  /** Adds lines to the terminal's scrollback, whole. */
  print(lines: readonly Text[]): void;
  /** The text as the user leaves it in `$EDITOR`, in a file called `name`. A stream is only shown. */
  edit(text: string | ReadableStream<Uint8Array>, name: string): Promise<string>;
}
