import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { reasonWords } from "../../../display/states.ts";
import { awaitsReview } from "../../../display/task/attention.ts";
import { hasFailedToLand } from "../../../display/task/landing.ts";
import { changesWords } from "../../../display/task/review.ts";
import { isHeldUp, waitLine } from "../../../display/task/waits.ts";
import { paint, type Text } from "../../../display/text.ts";
import { isUndecided } from "../../../task/tries.ts";
import { dotted } from "../../layout/fit.ts";
import { afterWords } from "../standing.ts";

export function hasSecondLine(task: TaskRow): boolean {
  return isHeldUp(task) || hasFailedToLand(task) || awaitsReview(task);
}

/** What a person needs to decide on the task. It is under its row, where no width drops it. */
export function secondLine(task: TaskRow): Text {
  if (isHeldUp(task)) return paint.yellow(waitLine(task));
  const { id, agent, changes, tries, land, result_line } = task;
  return dotted(
    hasFailedToLand(task) && paint.red(reasonWords(task.land_failure!.reason)),
    agent,
    changesWords(task),
    changes?.behind && `${changes.behind} behind`,
    isUndecided(task) && paint.cyan(`try ${tries!.ids.indexOf(id) + 1}/${tries!.ids.length}`),
    task.waits_for.length > 0 &&
      paint.cyan(land && task.checked === "passed" && "lands ", afterWords(task)),
    result_line && paint.dim(result_line),
  );
}
