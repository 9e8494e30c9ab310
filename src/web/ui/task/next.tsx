// After a decision, the keyboard goes to the next task that needs one.
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { Cell, useCell } from "../../api/cell.ts";
import { useLiveTasks } from "../../shell/live-tasks.tsx";
import { href } from "../../shell/router.ts";
import { Icon } from "../controls/icon.tsx";
import { useShortcut } from "../controls/shortcuts.tsx";
import { pageOf } from "./links.tsx";
import { nextAfter, type Place, toDecide } from "./queue.ts";

/** Kept until the board has put its cursor by it, or another task's page has been opened. */
const lastDecision = new Cell<Place | undefined>(undefined);

function useToDecide(): TaskRow[] {
  const { data } = useLiveTasks();
  return useMemo(() => toDecide(data ?? []), [data]);
}

export type Decided = (...ids: number[]) => void;

/** Gives what to call once the daemon has taken a decision on some tasks. */
export function useDecided(): Decided {
  const order = useToDecide().map(({ id }) => id);
  return (...ids) => void (lastDecision.value = { ids, order });
}

/** A dialog keeps the focus while it is open, and on closing hands it back to its opener. */
function focusAfterDialog(find: () => HTMLElement | null): void {
  const focus = () => find()?.focus();
  const dialog = document.querySelector("dialog[open]");
  if (dialog) dialog.addEventListener("close", focus, { once: true });
  else focus();
}

/** For the board: moves to the row of the next of the `shown` tasks. */
export function useNextRow(shown: TaskRow[]): void {
  const decision = useCell(lastDecision);
  useEffect(() => {
    if (!decision) return;
    lastDecision.value = undefined;
    const next = nextAfter(decision, toDecide(shown));
    if (next) focusAfterDialog(() => document.querySelector(`[data-task="${next.id}"]`));
  }, [decision]);
}

/** For the page of the tasks `here`: leads on to the next, and takes the focus after a decision. */
export function NextLink({ here }: { here: number[] }) {
  const waiting = useToDecide();
  const last = useCell(lastDecision);
  const decision = last?.ids.some((id) => here.includes(id)) ? last : undefined;
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (decision) focusAfterDialog(() => link.current);
    else lastDecision.value = undefined;
  }, [decision]);
  useShortcut(".", "Go to the next task that needs a decision", () => link.current?.click());

  const { ids = [], order = waiting.map(({ id }) => id) } = decision ?? {};
  const next = nextAfter({ ids: [...here, ...ids], order }, waiting);
  if (!next && !decision) return null;
  return (
    <a ref={link} class="next-link small" href={next ? pageOf(next) : href("/")}>
      <span class="truncate">
        {next ? `Next: #${next.id} ${next.title}` : "Nothing else waits"}
      </span>
      <Icon name="chevron" />
    </a>
  );
}
