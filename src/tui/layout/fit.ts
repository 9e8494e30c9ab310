import stringWidth from "string-width";
import { paint, type Text } from "../../display/text.ts";
import { fromSpans, type Span, toSpans } from "./spans.ts";

const ASCII = /^[ -~]*$/;
const segmenter = new Intl.Segmenter();

export function graphemes(text: string): string[] {
  return ASCII.test(text) ? [...text] : Array.from(segmenter.segment(text), (each) => each.segment);
}

/** How many columns a harmless string takes. */
export function cells(text: string): number {
  return ASCII.test(text) ? text.length : stringWidth(text);
}

function respaced(text: Text, lineBreak: string): Span[] {
  return toSpans(text).map((span) => ({
    ...span,
    text: span.text.replaceAll("\t", "  ").replaceAll("\n", lineBreak),
  }));
}

export function spansWidth(spans: readonly Span[]): number {
  return spans.reduce((sum, span) => sum + cells(span.text), 0);
}

export function widthOf(text: Text): number {
  return spansWidth(respaced(text, " "));
}

/** One line of at most `width` columns, ending in `…` if it was cut. */
export function fit(text: Text, width: number): Text {
  if (width <= 0) return "";
  const spans = respaced(text, " ");
  if (spansWidth(spans) <= width) return fromSpans(spans);
  const kept: Span[] = [];
  let room = width - 1;
  for (const span of spans) {
    // No character worth keeping is longer, and a line may be megabytes.
    const head = graphemes(span.text.slice(0, 16 * width))
      .filter((char) => (room -= cells(char)) >= 0);
    kept.push({ ...span, text: head.join("") });
    if (room < 0) break;
  }
  return [fromSpans(kept), paint.dim("…")];
}

/** Exactly `width` columns. */
export function pad(text: Text, width: number, side: "left" | "right" = "left"): Text {
  const fitted = fit(text, width);
  const gap = " ".repeat(Math.max(0, width - widthOf(fitted)));
  return side === "left" ? [fitted, gap] : [gap, fitted];
}

/** `left` and `right` at the two ends of a line. The left one gives way. */
export function spread(left: Text, right: Text, width: number): Text {
  return [pad(left, width - widthOf(right) - 2), "  ", right];
}

/** Breaks `text` at its newlines and between words, so that none of it is lost. */
export function wrap(text: Text, width: number, first: Text = "", rest?: Text): Text[] {
  const margin = widthOf(first);
  const room = Math.max(2, width - margin);
  const lines: Span[][] = [[]];
  let used = 0;
  const put = (span: Span, piece: string) => {
    const size = cells(piece);
    if (used + size > room) {
      lines.push([]);
      used = 0;
      if (piece === " ") return;
    }
    lines.at(-1)!.push({ ...span, text: piece });
    used += size;
  };
  for (const span of respaced(text, "\n")) {
    if (span.caret) put(span, "");
    for (const word of span.text.match(/[ \n]|[^ \n]+/g) ?? []) {
      if (word === "\n") {
        lines.push([]);
        used = 0;
      } else if (cells(word) <= room) put(span, word);
      else for (const char of graphemes(word)) put(span, char);
    }
  }
  const hanging = rest ?? " ".repeat(margin);
  return lines.map((line, index) => [index === 0 ? first : hanging, fromSpans(line)]);
}

/** At most `height` lines; the last one then says how many are left out. */
export function clip(lines: readonly Text[], height: number, where = ""): Text[] {
  if (lines.length <= height) return [...lines];
  const shown = Math.max(0, height - 1);
  return [...lines.slice(0, shown), paint.dim(`  … ${lines.length - shown} more lines${where}`)];
}

/** The parts that are there, with a dot between them. */
export function dotted(...parts: Text[]): Text {
  return parts.filter(Boolean).map((part, at) => [at > 0 && paint.dim(" · "), part]);
}

/** The items two spaces apart, on as few lines as hold them whole. */
export function flow(items: readonly Text[], width: number): Text[] {
  const lines: Text[][] = [];
  for (const item of items.filter(Boolean)) {
    const last = lines.at(-1);
    if (last && widthOf([last, "  ", item]) <= width) last.push("  ", item);
    else lines.push([item]);
  }
  return lines;
}
