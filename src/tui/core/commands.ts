import type { Bindings } from "../../config/schema/bindings.ts";
import { withControls } from "../../display/controls.ts";
import { paint, type Text } from "../../display/text.ts";
import { clamp } from "../layout/list.ts";
import type { Command } from "./view.ts";

export interface Bound extends Command {
  /** The key that runs it now, unless an earlier command has that. */
  pressed?: string;
}

export function bind(commands: readonly Command[], keys: Bindings): Bound[] {
  const taken = new Set<string | undefined>();
  return commands.map((command) => {
    const pressed = command.key && (keys[command.key as keyof Bindings] ?? command.key);
    if (taken.has(pressed)) return command;
    taken.add(pressed);
    return { ...command, pressed };
  });
}

/** The commands that apply, from a list in which the others are falsy. */
export function offered(...commands: (Command | false | null | undefined | "" | 0)[]): Command[] {
  return commands.filter((command): command is Command => Boolean(command));
}

/** A message that says what was done, if there is anything to say. */
export function succeeded(message: Text): Text {
  return message && [paint.green("✓ "), message];
}

export function warningLines(warnings: readonly string[] = []): Text[] {
  return warnings.map((warning) => [paint.yellow("warning: "), withControls("tui", warning)]);
}

export const DIGITS = ["1", "2", "3", "4", "5", "6", "7", "8", "9"] as const;

const PAGE = 10;

/** The keys that move a cursor through `count` rows. */
export function moves(cursor: number, count: number, moveTo: (index: number) => void): Command[] {
  const steps = {
    up: -1,
    k: -1,
    down: 1,
    j: 1,
    pgup: -PAGE,
    pgdown: PAGE,
    home: -count,
    end: count,
  };
  return Object.entries(steps).map(([key, step]) => ({
    key: key as keyof typeof steps,
    label: "Move",
    hidden: true,
    run: () => moveTo(clamp(cursor + step, count)),
  }));
}
