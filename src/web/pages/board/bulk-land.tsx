import { plural } from "../../../base/text.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { tasksNamed } from "../../../display/task/waits.ts";
import { Loaded, Notice } from "../../ui/feedback/states.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { PLAIN_ACTIONS } from "../../ui/task/actions.ts";
import { inOrder, landAsShown, LandingList, unlandedBefore } from "../../ui/task/landing-order.tsx";
import { useReviewed } from "../../ui/task/seen-diff.ts";
import type { BulkProps } from "./perform-all.tsx";

/** Shows the size of each task's diff, and lands those diffs. */
export function BulkLand({ tasks, performAll, onClose }: BulkProps) {
  const unticked = unlandedBefore(tasks);
  const ids = [...unticked, ...tasks.map(({ id }) => id)];
  const query = useReviewed(ids);
  const land = ({ id }: Task) => landAsShown(query.data![ids.indexOf(id)]!);
  const { done, warning } = PLAIN_ACTIONS.land;
  return (
    <FormDialog
      title={`Land: ${plural(ids.length, "task")}`}
      submit={`Land ${ids.length === 1 ? "it" : "them"}`}
      disabled={!query.data}
      onSubmit={() => performAll(inOrder(query.data!).map(({ task }) => task), done, land)}
      onClose={onClose}
    >
      <p>{warning}</p>
      {unticked.length > 0 && (
        <Notice tone="attention" title={`This lands ${tasksNamed(unticked)} too`}>
          <p>What you ticked builds on that work, and cannot land without it.</p>
        </Notice>
      )}
      <Loaded query={query}>{(all) => <LandingList all={all} />}</Loaded>
    </FormDialog>
  );
}
