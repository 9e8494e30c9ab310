import { Cell, useCell } from "../../api/cell.ts";
import { Button } from "../controls/button.tsx";
import { Icon, IconButton } from "../controls/icon.tsx";
import { withControlsNamed } from "./controls-named.ts";
import { explain } from "./explain.ts";

const SHOWN_MS = 4_000;
const UNDO_MS = 30_000;

interface Toast {
  id: number;
  text: string;
  tone: "good" | "attention" | "bad";
  undo?(): unknown;
}

const toasts = new Cell<Toast[]>([]);
let count = 0;

/** Says how something ended. Bad news stays until it is dismissed. */
export function toast(text: string, tone: Toast["tone"] = "good"): void {
  const id = ++count;
  toasts.value = [...toasts.value.slice(-3), { id, text, tone }];
  if (tone === "good") setTimeout(() => dismiss(id), SHOWN_MS);
}

/** Says what was done, with a button that takes it back. */
export function toastWithUndo(text: string, undo: () => unknown): void {
  const id = ++count;
  toasts.value = [...toasts.value.slice(-3), { id, text, tone: "good", undo }];
  setTimeout(() => dismiss(id), UNDO_MS);
}

export function toastError(error: unknown): void {
  const { message, hint } = explain(error);
  toast(hint ? `${message}\n${hint}` : message, "bad");
}

function dismiss(id: number): void {
  toasts.value = toasts.value.filter((each) => each.id !== id);
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {useCell(toasts).map(({ id, text, tone, undo }) => (
        <div key={id} class={`toast tone-${tone}`}>
          <span class="toned">
            <Icon name={tone} />
          </span>
          <p class="prose grow">{text}</p>
          {undo && <Button onClick={() => [dismiss(id), undo()]}>Undo</Button>}
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}

/** Shows what the daemon accepted with misgivings. */
export function showWarnings({ warnings = [] }: { warnings?: string[] }): void {
  if (warnings.length > 0) toast(withControlsNamed(warnings.join("\n")), "attention");
}
