import { joined } from "../../../../display/format.ts";
import { Icon } from "../../../ui/controls/icon.tsx";
import { Stat } from "../../../ui/task/diff-summary.tsx";
import { DiffBlock, type Layout } from "./block.tsx";
import type { Block, DiffFile } from "./layout.ts";
import { Lazy } from "./lazy.tsx";
import { Omitted } from "./omitted.tsx";

const [LINE_PX, HEAD_PX, OMITTED_PX] = [20, 42, 64];

interface FileProps {
  file: DiffFile;
  id: string;
  layout: Layout;
  /** The whole diff is small enough to draw. */
  eager: boolean;
  folded: boolean;
  onFold(): void;
  onFetch(): Promise<void>;
}

export function FileDiff({ file, id, layout, eager, folded, onFold, onFetch }: FileProps) {
  const { path, notes, blocks } = file;
  const heightOf = ({ header, lines }: Block) => {
    const paired = layout === "split"
      ? lines.filter(({ counterpart }) => counterpart).length / 2
      : 0;
    return (lines.length - paired + (header ? 1.4 : 0)) * LINE_PX;
  };
  const height = folded ? HEAD_PX : blocks.reduce(
    (sum, block) => sum + heightOf(block),
    HEAD_PX + (file.omitted ? OMITTED_PX : 0),
  );
  return (
    <Lazy key={layout} id={id} height={height} eager={eager}>
      {() => (
        <section class="panel diff-file">
          <h3 class="diff-head">
            <button type="button" aria-expanded={!folded} onClick={onFold}>
              <Icon name="chevron" />
              <code>{path}</code>
              <span class="muted small grow">{joined(", ", ...notes)}</span>
              <Stat file={file} />
            </button>
          </h3>
          {!folded && file.omitted && <Omitted file={file} onFetch={onFetch} />}
          {!folded &&
            blocks.map((block, at) => (
              <Lazy key={at} height={heightOf(block)} eager={eager || blocks.length === 1}>
                {() => <DiffBlock path={path} block={block} layout={layout} />}
              </Lazy>
            ))}
        </section>
      )}
    </Lazy>
  );
}
