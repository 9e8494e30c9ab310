import { useContext, useRef, useState } from "preact/hooks";
import type { Comment } from "../../../contract/tasks/review.ts";
import type { Anchor } from "../../../display/task/comments.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { Icon, IconButton } from "../../ui/controls/icon.tsx";
import { Badge } from "../../ui/feedback/badge.tsx";
import { isRefusal } from "../../ui/feedback/explain.ts";
import { Notice } from "../../ui/feedback/states.tsx";
import { toast, toastError, toastWithUndo } from "../../ui/feedback/toast.tsx";
import { showNewestDiff } from "../../ui/task/seen-diff.ts";
import { Commenting, keyOf, type Quoted, useUnsent } from "./threads.ts";

/** The comments on one line, and the one being written. */
export function Thread({ anchor }: { anchor: Anchor }) {
  const { placed, drafts } = useContext(Commenting);
  const draft = drafts.get(keyOf(anchor));
  return (
    <div class={`thread ${anchor.side}`}>
      <div class="stack tight">
        {placed.get(keyOf(anchor))?.map((each) => <CommentCard key={each.id} comment={each} />)}
        {draft && <NewComment key={draft.quote} at={draft} />}
      </div>
    </div>
  );
}

function NewComment({ at }: { at: Quoted }) {
  const { taskId: id, tree, discard } = useContext(Commenting);
  const { path, side, line } = at;
  const unsent = useUnsent(id);
  const body = unsent.textAt(at);
  // One that scrolls back into view must not pull the page to itself.
  const [isFresh] = useState(body === "");
  const [origin] = useState(document.activeElement as HTMLElement | null);
  const close = (end: (at: Quoted) => void) => {
    end(at);
    origin?.focus({ preventScroll: true });
  };
  async function add() {
    try {
      await api.call("task_comment_create", { id, body: { path, side, line, body, tree } });
      close(unsent.drop);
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
    <div onKeyDown={({ key }) => key === "Escape" && body === "" && close(discard)}>
      <Form
        submit="Add comment"
        disabled={!body.trim()}
        onSubmit={add}
        onCancel={() => close(discard)}
      >
        <TextField
          bare
          autofocus={isFresh}
          label="Your comment"
          placeholder="What should change here?"
          rows={3}
          name="body"
          edited={body !== ""}
          value={body}
          onChange={(text) => unsent.write(at, text)}
        />
      </Form>
    </div>
  );
}

/** For a dialog that goes ahead without them. */
export function UnaddedComments({ taskId }: { taskId: number }) {
  const begun = useUnsent(taskId).all.filter(({ body }) => body.trim());
  if (begun.length === 0) return null;
  const places = begun.map(({ path, line }) => `${path}:${line}`).join(", ");
  return (
    <Notice tone="attention" title={`You have not added what you wrote on ${places}`}>
      <p>The agent gets it only after “Add comment”.</p>
    </Notice>
  );
}

/** What was being written on lines that a newer diff no longer has. */
export function Displaced() {
  const { taskId, displaced, discard } = useContext(Commenting);
  const { textAt } = useUnsent(taskId);
  return (
    <>
      {displaced.map((draft) => (
        <div key={keyOf(draft) + draft.quote} ref={scrollTo}>
          <Notice tone="attention" title="The line that you were commenting on has changed">
            <pre class="code-block">{draft.quote || " "}</pre>
            <p class="prose">{textAt(draft)}</p>
            <div class="row">
              <span class="grow muted small">Click a line to move your comment there</span>
              <Button onClick={() => discard(draft)}>Discard it</Button>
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
  const { taskId: id } = useContext(Commenting);
  const { id: n, path, line, side, quote, body, state } = comment;
  const draft = useDraft(`comment.${id}.${n}`, { body });
  const text = draft.text("body");
  // One that comes back with its draft must not pull the page to itself.
  const [editing, setEditing] = useState<"asked" | "restored" | false>(text.edited && "restored");
  const card = useRef<HTMLElement>(null);
  function close() {
    setEditing(false);
    card.current?.querySelector("button")?.focus({ preventScroll: true });
  }
  function giveUp() {
    draft.forget();
    close();
    if (!text.edited) return;
    toastWithUndo("Discarded the change to the comment", () => {
      text.onChange(text.value);
      setEditing("asked");
    });
  }
  const save = () => api.call("task_comment_edit", { id, n, body: draft.values }).then(close);
  const restore = () => api.call("task_comment_restore", { id, n }).catch(toastError);
  const remove = () =>
    api.call("task_comment_delete", { id, n })
      .then(() => toastWithUndo(`Deleted the comment on ${path}:${line}`, restore), toastError);
  return (
    <article class="comment" ref={card}>
      <div class="row muted small">
        <Icon name="comment" />
        <span class="grow prose">{quoted && `${path}, `}{side === "old" && "old "}line {line}</span>
        <Badge tone={state === "open" ? "attention" : "quiet"}>
          {state === "open" ? "Open" : "Sent"}
        </Badge>
        <IconButton icon="pencil" label="Edit the comment" onClick={() => setEditing("asked")} />
        <IconButton icon="close" label="Delete the comment" onClick={remove} />
      </div>
      {quoted && <pre class="code-block">{quote || " "}</pre>}
      {editing
        ? (
          <div onKeyDown={({ key }) => key === "Escape" && !text.edited && close()}>
            <Form
              submit="Save"
              draft={draft}
              disabled={!text.value.trim()}
              onSubmit={save}
              onCancel={giveUp}
            >
              <TextField
                bare
                autofocus={editing === "asked"}
                label="The comment's text"
                hint={state === "sent" && "Changing it opens it again, for the next revision"}
                rows={3}
                {...text}
              />
            </Form>
          </div>
        )
        : <p class="prose">{body}</p>}
    </article>
  );
}
