import { printedId } from "../../base/chat-id.ts";
import { plural } from "../../base/text.ts";
import { catchInterruption } from "../live/interruption.ts";
import { warn } from "../output/messages.ts";

type Noun = "task" | "chat";
type Act = (id: number) => Promise<unknown>;

const MOST_NAMED = 20;

/**
 * Does `act` to each in turn. Ctrl-C lets the one in hand end, and then says how far it got; a
 * second ends the process. Tells whether it went uninterrupted.
 */
export async function oneByOne(noun: Noun, ids: number[], act: Act): Promise<boolean> {
  using interruption = catchInterruption();
  const { signal } = interruption;
  signal.onabort = () => {
    interruption[Symbol.dispose]();
    warn("stopping; Ctrl-C again quits at once");
  };
  await untilStopped(signal, noun, ids, act);
  return !signal.aborted;
}

/** The same, for a command that catches Ctrl-C itself. */
export async function untilStopped(signal: AbortSignal, noun: Noun, ids: number[], act: Act) {
  let reached = 0;
  while (reached < ids.length && !signal.aborted) await act(ids[reached++]!);
  const left = ids.slice(reached).map((id) => printedId(noun, id));
  if (left.length === 0) return;
  const named = left.slice(0, MOST_NAMED).join(" ") + (left.length > MOST_NAMED ? " …" : "");
  warn(
    `stopped after ${reached} of ${plural(ids.length, noun)}; ${left.length} not touched: ${named}`,
  );
}
