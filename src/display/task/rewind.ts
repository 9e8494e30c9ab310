// How every client tells of a rewind.
import { joined } from "../format.ts";

export const REWIND_WARNING = "The files and the branch go back, and later steps run again. " +
  "What commands did elsewhere, such as a push, is not undone.";

/** With no step, for an undo. */
export function rewoundWords(step?: string): string {
  return step === undefined ? "its last rewind is undone" : `rewound to before "${step}"`;
}

export function lastingEffects(commands: readonly string[]): string | undefined {
  if (commands.length === 0) return undefined;
  return `These commands had run, and their effects outside the worktree remain: ${
    commands.join(", ")
  }`;
}

/** Both of those, as one notice. */
export function rewindNotice(id: number, step: string | undefined, commands: readonly string[]) {
  return joined(". ", `Task ${id}: ${rewoundWords(step)}`, lastingEffects(commands));
}

/** What to add to the state of a run. */
export function rewoundNote({ rewound }: { rewound: boolean }): string {
  return rewound ? " (rewound)" : "";
}
