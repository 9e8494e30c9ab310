// Showing a part of a task's changes: one step's, one lane's, or what is new since the last look.
import { useMemo } from "preact/hooks";
import { type Diff, readDiff, readLaneDiffs } from "../../../client/diff.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { useSearchParam } from "../../shell/router.ts";
import { Select } from "../../ui/controls/fields.tsx";
import { Loaded } from "../../ui/feedback/states.tsx";
import type { TaskView } from "../task/frame.tsx";
import { Changes } from "./changes.tsx";

const [ALL, NEW, STEP, LANE] = ["", "new", "step:", "lane:"];

export function ScopedChanges(
  { task, comments, diff, isFinal }: TaskView & { diff: Diff; isFinal: boolean },
) {
  const [chosen, choose] = useSearchParam("show");
  const hasLanes = !!task.children?.total;
  const { data: lanes = [] } = useQuery(
    async (signal) => hasLanes ? await readLaneDiffs(api, task.id, signal) : [],
    [task.id, hasLanes, diff.tree],
  );
  const since = useMemo(() => lastLook(task, diff.tree, isFinal), [task.id, diff.tree, isFinal]);
  const options = [
    [ALL, "All changes"] as const,
    ...since ? [[NEW, "Since your last look"] as const] : [],
    ...(task.diff_steps ?? []).map((step) => [STEP + step, `Only ${step}`] as const),
    ...lanes.map(({ taskId, name }) => [LANE + taskId, `Only lane ${name}`] as const),
  ];
  const scope = options.some(([value]) => value === chosen) ? chosen : ALL;
  const lane = lanes.find(({ taskId }) => LANE + taskId === scope);
  const query = scope === NEW ? { since } : { step: scope.slice(STEP.length) };
  return (
    <>
      {options.length > 1 && (
        <div class="review-scope">
          <Select label="Show" options={options} value={scope} onChange={choose} />
        </div>
      )}
      {scope === ALL
        ? <Changes task={task} comments={comments} diff={diff} />
        : lane
        ? <Changes key={scope} isPart task={task} diff={{ ...diff, patch: lane.patch, tree: "" }} />
        : <Part key={scope} task={task} query={query} tree={diff.tree} />}
    </>
  );
}

interface PartProps extends Pick<TaskView, "task"> {
  query: { since?: string; step?: string };
  /** Of the whole diff, which tells when to read the part again. */
  tree: string;
}

function Part({ task, query, tree }: PartProps) {
  const part = useQuery((signal) => readDiff(api, task.id, signal, query), [task.id, tree]);
  return (
    <Loaded query={part}>
      {(diff) => <Changes isPart task={task} comments={[]} diff={diff} />}
    </Loaded>
  );
}

/** The tree of the last other diff that this browser showed of the task at rest. Notes this one. */
function lastLook(task: TaskView["task"], tree: string, isFinal: boolean): string | undefined {
  const key = `vincent.looked.${task.id}.${task.created_at}`;
  const [latest, earlier] = (localStorage.getItem(key) ?? "").split(" ");
  if (latest === tree || !tree) return earlier || undefined;
  if (isFinal) localStorage.setItem(key, `${tree} ${latest}`);
  return latest || undefined;
}
