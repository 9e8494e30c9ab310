import { Fragment } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { Anchor } from "../../../../display/task/comments.ts";
import { clipped } from "../../../ui/output/styled.tsx";
import { Thread } from "../comments.tsx";
import { anchorsOf, Commenting } from "../threads.ts";
import { useHighlighter } from "./highlighter.ts";
import { type Block, type Line, sideBySide } from "./layout.ts";
import { type Token, tokenize } from "./tokens.ts";

export type Layout = "unified" | "split";

export function DiffBlock({ path, block, layout }: { path: string; block: Block; layout: Layout }) {
  const highlighter = useHighlighter();
  const tokens = useMemo(() => tokenize(path, block.lines, highlighter), [block, highlighter]);
  const { begin, hasThread } = useContext(Commenting);
  const rows = useMemo(
    () => layout === "split" ? sideBySide(block.lines) : block.lines.map((line) => [line]),
    [block, layout],
  );

  const half = (line: Line | undefined, side?: Anchor["side"]) => {
    if (!line) return <div class="diff-line absent" />;
    const anchor = anchorsOf(path, line).find((each) => !side || each.side === side)!;
    const comment = begin && (() => begin(anchor));
    const label = `Comment on ${anchor.side === "old" ? "old " : ""}line ${anchor.line} of ${path}`;
    return (
      // Selecting text also ends in a click.
      <div
        class={`diff-line ${line.kind}`}
        onClick={() => getSelection()?.isCollapsed && comment?.()}
      >
        <button
          type="button"
          class="diff-numbers"
          tabIndex={-1}
          aria-label={label}
          disabled={!comment}
          onClick={comment}
        >
          {side ? <span data-line={line[side]} /> : (
            <>
              <span data-line={line.old} />
              <span data-line={line.new} />
            </>
          )}
        </button>
        <code>
          {tokens.get(line)!.map(draw)}
          {line.unended && <Sign>no newline at the end</Sign>}
        </code>
      </div>
    );
  };

  return (
    <div class={`diff-block ${layout}`}>
      {block.header && <div class="diff-hunk truncate">{block.header}</div>}
      {rows.map((row, at) => (
        <Fragment key={at}>
          {layout === "split" ? <>{half(row[0], "old")}{half(row[1], "new")}</> : half(row[0])}
          {[...new Set(row)].flatMap((line) => line ? anchorsOf(path, line) : []).filter(hasThread)
            .map((anchor) => <Thread key={anchor.side} anchor={anchor} />)}
        </Fragment>
      ))}
    </div>
  );
}

/** Characters that hide text or reorder it, which a reviewer must be able to see. */
// deno-lint-ignore no-control-regex
const INVISIBLE = /([\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff])/;

function draw({ text, kind, changed }: Token) {
  const parts = clipped(text).split(INVISIBLE).map((part, at) => {
    if (at % 2 === 0) return part;
    const code = part.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    return <Sign key={at}>{part === "\r" ? "CR" : `U+${code}`}</Sign>;
  });
  return kind || changed
    ? <span class={`${kind ?? ""} ${changed ? "changed" : ""}`}>{parts}</span>
    : parts;
}

function Sign({ children }: { children: string }) {
  return <span class="diff-sign">{children}</span>;
}
