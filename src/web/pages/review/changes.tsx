import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import type { Diff } from "../../../client/diff.ts";
import type { Comment } from "../../../contract/tasks/review.ts";
import { Button, Segmented } from "../../ui/controls/button.tsx";
import { moveFocus, useShortcut } from "../../ui/controls/shortcuts.tsx";
import { Empty } from "../../ui/feedback/states.tsx";
import { toastError } from "../../ui/feedback/toast.tsx";
import { ReviewNotes, Stat, totalOf } from "../../ui/task/diff-summary.tsx";
import type { TaskView } from "../task/frame.tsx";
import { CommentCard, Displaced } from "./comments.tsx";
import type { Layout } from "./diff/block.tsx";
import { FileDiff } from "./diff/file.tsx";
import { lineCount } from "./diff/layout.ts";
import { fileId, FileList, useLinkedFile } from "./file-list.tsx";
import { Commenting, useThreads } from "./threads.ts";
import { useDiffFiles } from "./diff/omitted.tsx";

const LAYOUTS: Record<Layout, string> = { unified: "Unified", split: "Side by side" };
const LAYOUT_KEY = "vincent.diff";

/** Up to this many lines are drawn at once; of more, only those near the screen. */
const EAGER_LINES = 1_500;

const NO_COMMENTS: Comment[] = [];

/** Without a task, it is a chat's. */
type ChangesProps = Partial<TaskView> & { diff: Diff; isPart?: true };

/** The lines of a part are not numbered as in the whole, so it takes no comments. */
export function Changes({ task, comments = NO_COMMENTS, diff, isPart }: ChangesProps) {
  const { patch, tree } = diff;
  const { files, fetchFile } = useDiffFiles(diff);
  const threads = useThreads(
    task?.id ?? 0,
    { files, tree },
    comments,
    !!task && !isPart && task.state !== "archived",
  );
  const { unopened } = threads;
  useEffect(() => void (unopened && fetchFile(unopened).catch(toastError)), [unopened]);
  const [layout, setLayout] = useState<Layout>(
    localStorage.getItem(LAYOUT_KEY) === "split" ? "split" : "unified",
  );
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  useLinkedFile(files, (path) => setFolded((old) => old.difference(new Set([path]))));
  const choose = (next: Layout) => {
    localStorage.setItem(LAYOUT_KEY, next);
    place.current = document.activeElement?.closest(".diff-numbers")?.ariaLabel;
    setLayout(next);
  };
  // Each layout has elements of its own, and the keyboard must stay on its line.
  const place = useRef<string | null | undefined>(undefined);
  useLayoutEffect(() => {
    if (!place.current) return;
    document.querySelector<HTMLElement>(`[aria-label="${CSS.escape(place.current)}"]`)?.focus();
  }, [layout]);
  useShortcut(
    "s",
    "Unified or side by side",
    () => choose(layout === "split" ? "unified" : "split"),
  );
  useShortcut("j", "Next line; Enter comments on it", () => moveFocus(".diff-numbers", 1));
  useShortcut("k", "Previous line", () => moveFocus(".diff-numbers", -1));
  useShortcut("]", "Next file; Enter folds it", () => moveFocus(".diff-head button", 1));
  useShortcut("[", "Previous file", () => moveFocus(".diff-head button", -1));

  const diffs = useMemo(() => {
    const lines = lineCount(files);
    return files.map((file) => (
      <FileDiff
        key={`${file.path} ${file.notes}`}
        id={fileId(file.path)}
        file={file}
        layout={layout}
        eager={lines <= EAGER_LINES}
        folded={folded.has(file.path)}
        onFetch={() => fetchFile(file)}
        onFold={() => setFolded(folded.symmetricDifference(new Set([file.path])))}
      />
    ));
  }, [files, layout, folded]);

  return (
    <Commenting.Provider value={threads}>
      <ReviewNotes patch={patch} />
      {files.length > 0 && (
        <div class="row review-bar">
          <h2>{plural(files.length, "file")} changed</h2>
          <Stat file={totalOf(files)} />
          <span class="grow muted small">
            <span class="wide-only">{threads.begin && " Click a line to comment"}</span>
          </span>
          <span class="wide-only">
            <Button
              kind="quiet"
              onClick={() =>
                setFolded(new Set(folded.size > 0 ? [] : files.map(({ path }) => path)))}
            >
              {folded.size > 0 ? "Unfold all" : "Fold all"}
            </Button>
          </span>
          <Segmented label="Layout" options={LAYOUTS} value={layout} onChange={choose} />
        </div>
      )}
      <div class="review">
        {files.length > 1 && <FileList files={files} comments={comments} />}
        <div class="stack grow">
          <Displaced />
          <UnplacedComments comments={threads.unplaced} />
          {diffs}
          {files.length === 0 && (
            <Empty title="No changes">
              {task && !isPart && <p>The task's files are as they were on {task.base_branch}.</p>}
            </Empty>
          )}
        </div>
      </div>
    </Commenting.Provider>
  );
}

function UnplacedComments({ comments }: { comments: Comment[] }) {
  if (comments.length === 0) return null;
  return (
    <details class="panel unplaced" open={comments.some(({ state }) => state === "open")}>
      <summary>
        {plural(comments.length, "comment")} on lines that have changed or are not shown
      </summary>
      <div class="panel-body stack tight">
        {comments.map((each) => <CommentCard quoted key={each.id} comment={each} />)}
      </div>
    </details>
  );
}
