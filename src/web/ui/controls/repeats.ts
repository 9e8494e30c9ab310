import { useEffect, useState } from "preact/hooks";

// One press must do one thing, though what is under the pointer or the focus changes at once.

/** Longer than the gap in a double click or tap, and than it takes to stop a hand. */
const MOMENT_MS = 700;

/** True for a moment after `value` has changed, when a press was meant for what was there before. */
export function useJustChanged(value: string): boolean {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), MOMENT_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return value !== settled;
}

/** Drops the second half of a double click on a button, and the repeats of a key that presses. */
export function ignoreRepeatedPresses(): void {
  const drop = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => {
    const isButton = (event.target as Element).closest("button.button, .menu-items button");
    if (event.detail > 1 && isButton) drop(event);
  }, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.repeat && presses(event)) drop(event);
  }, { capture: true });
}

function presses({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  if (key === " ") return target instanceof HTMLButtonElement;
  return key === "Enter" && (ctrlKey || metaKey || !(target instanceof HTMLTextAreaElement));
}
