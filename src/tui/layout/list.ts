import { joined } from "../../display/format.ts";
import { paint, type Text } from "../../display/text.ts";
import { clip } from "./fit.ts";

export function clamp(index: number, count: number): number {
  return Math.max(0, Math.min(index, count - 1));
}

/** The part of a list that fits in `height` lines, around the cursor. */
export function visible<Item>(items: readonly Item[], cursor: number, height: number) {
  const room = Math.max(1, items.length > height ? height - 1 : height);
  const start = Math.max(0, Math.min(cursor - (room >> 1), items.length - room));
  const shown = items.slice(start, start + room);
  return { start, shown, more: outOfSight(start, items.length - start - shown.length) };
}

/** Two columns before a row, which show the cursor without colour too. */
export function pointer(selected: boolean): Text {
  return selected ? paint.cyan("❯ ") : "  ";
}

/** Rows behind a pointer, scrolled to the cursor. A row may use all but two columns. */
export function list(rows: readonly Text[], cursor: number, height: number): Text[] {
  const { start, shown, more } = visible(rows, cursor, height);
  return [...shown.map((row, at) => [pointer(start + at === cursor), row]), ...more];
}

/** Whether every word of `query` is in `text`, in any case. */
export function matches(query: string, text: string): boolean {
  const haystack = text.toLowerCase();
  return query.toLowerCase().split(" ").every((word) => haystack.includes(word));
}

/** As `list`, for rows of several lines. Only those near the cursor are drawn. */
export function tallList(
  count: number,
  cursor: number,
  height: number,
  linesOf: (index: number) => Text[],
): Text[] {
  if (count === 0) return [];
  const draw = (index: number) =>
    linesOf(index).map((line, at): Text => [pointer(index === cursor && at === 0), line]);
  const { start, end, more } = tallWindow(count, cursor, height, (index) => linesOf(index).length);
  const rows = Array.from({ length: end - start }, (_, at) => draw(start + at));
  return [...rows.flatMap((lines) => clip(lines, Math.max(1, height - 1))), ...more];
}

/** As `visible`, for rows that take `heightOf` lines each. */
export function tallWindow(
  count: number,
  cursor: number,
  height: number,
  heightOf: (index: number) => number,
) {
  let used = Math.min(heightOf(cursor), Math.max(1, height - 1));
  let [start, end] = [cursor, cursor + 1];
  const grow = (index: number) => {
    if (index < 0 || index >= count) return 0;
    const [extra, isLast] = [heightOf(index), end - start + 1 === count];
    if (used + extra > (isLast ? height : height - 1)) return 0;
    used += extra;
    if (index < cursor) start--;
    else end++;
    return 1;
  };
  while (grow(start - 1) + grow(end) > 0);
  return { start, end, more: outOfSight(start, count - end) };
}

/** One line, if anything is. */
function outOfSight(above: number, below: number): Text[] {
  const hidden = joined("  ", above > 0 && `↑ ${above} more`, below > 0 && `↓ ${below} more`);
  return hidden ? [paint.dim("  ", hidden)] : [];
}

/** The items from `index` on, and then those before it. */
export function rotated<Item>(items: readonly Item[], index: number): Item[] {
  return [...items.slice(index), ...items.slice(0, index)];
}

export function toggled<Item>(items: ReadonlySet<Item>, item: Item): Set<Item> {
  return items.symmetricDifference(new Set([item]));
}
