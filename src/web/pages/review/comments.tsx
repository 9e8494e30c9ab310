import { createContext } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import type { Comment } from "../../../contract/tasks/review.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { Icon, IconButton } from "../../ui/controls/icon.tsx";
import { Badge } from "../../ui/feedback/badge.tsx";
import { isRefusal } from "../../ui/feedback/explain.ts";
import { Notice } from "../../ui/feedback/states.tsx";
import { toast, toastError } from "../../ui/feedback/toast.tsx";
import { showNewestDiff } from "../../ui/task/seen-diff.ts";
import type { DiffFile, Line } from "./diff/layout.ts";

export type Anchor = Pick<Comment, "path" | "side" | "line">;

/** Where a comment on this line can be, the usual side first. */
export function anchorsOf(path: string, line: Line): Anchor[] {
  return (["new", "old"] as const).flatMap((side) =>
    line[side] ? [{ path, side, line: line[side] }] : []
  );
}

function keyOf({ path, side, line }: Anchor): string {
  return `${side}:${line}:${path}`;
}

/** A comment that is being written, with the line as it was on screen. */
type Unsent = Anchor & Pick<Comment, "quote" | "body">;

interface Threads {
  taskId: number;
  /** Of the diff on show. */
  tree: string;
  /** Absent when the task takes no comments. */
  begin?(anchor: Anchor): void;
  end(draft: Unsent): void;
  hasThread(anchor: Anchor): boolean;
  placed: Map<string, Comment[]>;
  /** Those whose line has changed since, or is not in the diff. */
  unplaced: Comment[];
  drafts: Map<string, Unsent>;
  /** Drafts whose line has changed. The next line that is clicked takes the first. */
  displaced: Unsent[];
}

export const Commenting = createContext<Threads>(undefined!);

/** What is being typed, by task. It outlasts scrolling away, and leaving the page for another. */
const DRAFTS = new Map<number, Set<Unsent>>();

export function useThreads(
  taskId: number,
  { files, tree }: { files: DiffFile[]; tree: string },
  comments: Comment[],
  open: boolean,
): Threads {
  const [version, redraw] = useState({});
  return useMemo(() => {
    const unsent = DRAFTS.get(taskId) ?? new Set<Unsent>();
    DRAFTS.set(taskId, unsent);
    const placed = Map.groupBy(comments, (each) => isInPlace(each, files) ? keyOf(each) : "");
    const standing = [...unsent].filter((each) => isInPlace(each, files));
    const drafts = new Map(standing.map((each) => [keyOf(each), each]));
    const displaced = [...unsent].filter((each) => each.body && drafts.get(keyOf(each)) !== each);
    const begin = (anchor: Anchor) => {
      if (drafts.has(keyOf(anchor))) return;
      const [moved] = displaced;
      if (moved) unsent.delete(moved);
      const draft = { ...anchor, quote: textAt(anchor, files)!, body: moved?.body ?? "" };
      unsent.add(draft);
      drafts.set(keyOf(anchor), draft);
      redraw({});
    };
    return {
      taskId,
      tree,
      placed,
      drafts,
      displaced,
      unplaced: placed.get("") ?? [],
      ...open && { begin },
      end(draft) {
        unsent.delete(draft);
        redraw({});
      },
      hasThread: (anchor) => placed.has(keyOf(anchor)) || drafts.has(keyOf(anchor)),
    };
  }, [taskId, files, tree, JSON.stringify(comments), open, version]);
}

function textAt({ path, side, line }: Anchor, files: DiffFile[]): string | undefined {
  const blocks = files.filter((file) => file.path === path).flatMap(({ blocks }) => blocks);
  const found = blocks.flatMap(({ lines }) => lines).find((each) => each[side] === line);
  return found?.text.replace(/\r$/, "");
}

function isInPlace({ quote, ...anchor }: Unsent, files: DiffFile[]): boolean {
  const text = textAt(anchor, files);
  // The quote of a very long line is its start.
  return text === quote || (quote.length >= 1_000 && !!text?.startsWith(quote));
}

/** The comments on one line, and the one being written. */
export function Thread({ anchor }: { anchor: Anchor }) {
  const { placed, drafts } = useContext(Commenting);
  const draft = drafts.get(keyOf(anchor));
  return (
    <div class={`thread ${anchor.side}`}>
      <div class="stack tight">
        {placed.get(keyOf(anchor))?.map((each) => <CommentCard key={each.id} comment={each} />)}
        {draft && <Draft key={draft} draft={draft} />}
      </div>
    </div>
  );
}

function Draft({ draft }: { draft: Unsent }) {
  const { taskId: id, tree, end } = useContext(Commenting);
  const { path, side, line } = draft;
  const [body, setBody] = useState(draft.body);
  // One that scrolls back into view must not pull the page to itself.
  const [isFresh] = useState(body === "");
  const [origin] = useState(document.activeElement as HTMLElement | null);
  const close = () => {
    end(draft);
    origin?.focus({ preventScroll: true });
  };
  async function add() {
    try {
      await api.call("task_comment_create", { id, body: { path, side, line, body, tree } });
      close();
    } catch (error) {
      if (!isRefusal(error, "stale_tree")) throw error;
      toast(
        "The files have changed, so the comment was not added. This is the new diff.",
        "attention",
      );
      showNewestDiff();
    }
  }
  return (
    <div onKeyDown={({ key }) => key === "Escape" && body === "" && close()}>
      <Form
        submit="Add comment"
        disabled={!body.trim()}
        onSubmit={add}
        onCancel={close}
      >
        <TextField
          bare
          autofocus={isFresh}
          label="Your comment"
          placeholder="What should change here?"
          rows={3}
          value={body}
          onChange={(text) => {
            draft.body = text;
            setBody(text);
          }}
        />
      </Form>
    </div>
  );
}

/** What was being written on lines that a newer diff no longer has. */
export function Displaced() {
  const { displaced, end } = useContext(Commenting);
  return (
    <>
      {displaced.map((draft) => (
        <div key={draft} ref={scrollTo}>
          <Notice tone="attention" title="The line that you were commenting on has changed">
            <pre class="code-block">{draft.quote || " "}</pre>
            <p class="prose">{draft.body}</p>
            <div class="row">
              <span class="grow muted small">Click a line to move your comment there</span>
              <Button onClick={() => end(draft)}>Discard it</Button>
            </div>
          </Notice>
        </div>
      ))}
    </>
  );
}

function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** `quoted` shows the line too, for a comment that does not stand under it. */
export function CommentCard({ comment, quoted }: { comment: Comment; quoted?: boolean }) {
  const { taskId } = useContext(Commenting);
  const { id, path, line, side, quote, body, state } = comment;
  const remove = () => api.call("task_comment_delete", { id: taskId, n: id }).catch(toastError);
  return (
    <article class="comment">
      <div class="row muted small">
        <Icon name="comment" />
        <span class="grow prose">{quoted && `${path}, `}{side === "old" && "old "}line {line}</span>
        <Badge tone={state === "open" ? "attention" : "quiet"}>
          {state === "open" ? "Open" : "Sent"}
        </Badge>
        <IconButton icon="close" label="Delete the comment" onClick={remove} />
      </div>
      {quoted && <pre class="code-block">{quote || " "}</pre>}
      <p class="prose">{body}</p>
    </article>
  );
}
