import { useState } from "preact/hooks";
import type { Diff } from "../../../client/diff.ts";
import type { Try } from "../../../contract/tasks/tasks.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Loaded, Notice } from "../../ui/feedback/states.tsx";
import { ReviewNotes } from "../../ui/task/diff-summary.tsx";
import { showNewestDiff, useShownDiff } from "../../ui/task/seen-diff.ts";
import { Commenting, useThreads } from "../review/threads.ts";
import { FileDiff } from "../review/diff/file.tsx";
import { lineCount } from "../review/diff/layout.ts";
import { useDiffFiles } from "../review/diff/omitted.tsx";

/** Fewer than on the review page, as several diffs share this one. */
const EAGER_LINES = 500;

export function TryDiff({ task }: { task: Try }) {
  const { id, agent, worktree_path, changes } = task;
  return (
    <section class="stack tight" aria-label={`Diff of task ${id}`}>
      <h2>Diff of #{id} {agent}</h2>
      {worktree_path || changes ? <Shown task={task} /> : <p class="muted">It has no files.</p>}
    </section>
  );
}

function Shown({ task }: { task: Try }) {
  const shown = useShownDiff(task);
  return (
    <>
      {shown.isOutdated && (
        <Notice tone="attention" title="The diff has changed since it was drawn here">
          <div>
            <Button onClick={showNewestDiff}>Show the new diff</Button>
          </div>
        </Notice>
      )}
      <Loaded query={shown}>{(diff) => <Files id={task.id} diff={diff} />}</Loaded>
    </>
  );
}

/** For reading only: comments are made on the task's own review page. */
function Files({ id, diff }: { id: number; diff: Diff }) {
  const { patch, tree } = diff;
  const { files, fetchFile } = useDiffFiles(diff);
  const threads = useThreads(id, { files, tree }, [], false);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const eager = lineCount(files) <= EAGER_LINES;
  return (
    <Commenting.Provider value={threads}>
      <ReviewNotes patch={patch} />
      {files.map((file, at) => (
        <FileDiff
          key={`${file.path} ${file.notes}`}
          id={`try-${id}-file-${at}`}
          file={file}
          layout="unified"
          eager={eager}
          folded={folded.has(file.path)}
          onFetch={() => fetchFile(file)}
          onFold={() => setFolded(folded.symmetricDifference(new Set([file.path])))}
        />
      ))}
      {files.length === 0 && <p class="muted">It changed nothing.</p>}
    </Commenting.Provider>
  );
}
