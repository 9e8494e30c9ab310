import { VincentError } from "../../../base/errors.ts";
import type { PageProps } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { explain } from "../../ui/feedback/explain.ts";
import { Empty, Loaded, Notice } from "../../ui/feedback/states.tsx";
import { showNewestDiff, useShownDiff } from "../../ui/task/seen-diff.ts";
import { TaskFrame, type TaskView } from "../task/frame.tsx";
import { PullRequest } from "./pull/pull.tsx";
import { ScopedChanges } from "./scope.tsx";

export function ReviewPage({ params }: PageProps) {
  return <TaskFrame id={params.id!} tab="review">{(view) => <Review {...view} />}</TaskFrame>;
}

function Review({ task, comments }: TaskView) {
  const shown = useShownDiff(task);
  const { error } = shown;
  const hasNoWorktree = error instanceof VincentError && error.code === "invalid_state" &&
    !task.worktree_path;
  return (
    <>
      {task.parent_task_id === null && <PullRequest task={task} />}
      {hasNoWorktree
        ? (
          <Empty title="Nothing to review">
            <p>{explain(error).message}. {explain(error).hint}</p>
          </Empty>
        )
        : (
          <Loaded query={shown}>
            {(diff) => (
              <ScopedChanges isFinal={shown.isFinal} task={task} comments={comments} diff={diff} />
            )}
          </Loaded>
        )}
      {shown.isOutdated && (
        <div class="review-outdated" role="status">
          <Notice tone="attention" title="The diff has changed since it was drawn here">
            <div>
              <Button onClick={showNewestDiff}>Show the new diff</Button>
            </div>
          </Notice>
        </div>
      )}
    </>
  );
}
