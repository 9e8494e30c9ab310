// How a task stands to others: what it comes after, whether it lands by itself, and its tries.
import { useRef, useState } from "preact/hooks";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { isLanded } from "../../../display/task/landing.ts";
import { tasksNamed } from "../../../display/task/waits.ts";
import { isUndecided } from "../../../task/tries.ts";
import { useLiveTasks } from "../../shell/live-tasks.tsx";
import type { BoundFlag, Draft } from "../controls/draft.ts";
import { FieldFault } from "../controls/fault.tsx";
import { Check, TextField } from "../controls/fields.tsx";
import { useAgents } from "./queries.ts";
import { TaskBadge } from "./standing.tsx";

/** So many tasks are listed. Among more, one searches. */
const LISTED = 30;
const IN_SIGHT = 6;

function toggled<Item>(items: Item[], item: Item, on: boolean): Item[] {
  return on ? [...items, item] : items.filter((each) => each !== item);
}

interface AfterProps {
  projectId: number;
  /** Those that cannot be chosen: the task itself, and its fellow tries. */
  own?: number[];
  value: number[];
  onChange(ids: number[]): void;
}

export function AfterField({ projectId, own = [], value, onChange }: AfterProps) {
  const [search, setSearch] = useState("");
  // What was chosen at first stays on offer, though it may have landed or been archived.
  const [first] = useState(value);
  const hasHadAny = useRef(false);
  hasHadAny.current ||= value.length > 0;
  const live = useLiveTasks().data ?? [];
  const offered = live.filter((task) =>
    task.project_id === projectId && !own.includes(task.id) && canComeFirst(task)
  );
  const words = search.toLowerCase().split(/\s+/);
  const found = offered
    .filter(({ id, title }) =>
      words.every((word) => `#${id} ${title}`.toLowerCase().includes(word))
    );
  const ids = [...new Set([...first, ...found.slice(0, LISTED).map(({ id }) => id), ...value])];
  if (offered.length === 0 && ids.length === 0) return null;
  return (
    <details class="more-options" open={hasHadAny.current}>
      <summary>After {value.length > 0 ? tasksNamed(value) : "other tasks"}</summary>
      <div class="stack tight" role="group" aria-label="After" data-field="after">
        <p class="hint">It starts from their results once they are done, and lands after them.</p>
        {offered.length > IN_SIGHT && (
          <TextField
            bare
            type="search"
            label="Find a task"
            placeholder="Find a task"
            value={search}
            onChange={setSearch}
          />
        )}
        <div class="task-choices">
          {ids.map((id) => (
            <Check
              key={id}
              label={<Choice id={id} task={live.find((task) => task.id === id)} />}
              checked={value.includes(id)}
              onChange={(on) => onChange(toggled(value, id, on))}
            />
          ))}
          {found.length > LISTED && <p class="hint">Search for the older ones.</p>}
          {ids.length === 0 && <p class="hint">No task matches.</p>}
        </div>
        <FieldFault name="after" />
      </div>
    </details>
  );
}

/** One of a group of tries stands for whichever is picked. */
function canComeFirst(task: TaskRow): boolean {
  return task.parent_task_id === null && !isLanded(task) &&
    (!isUndecided(task) || task.tries!.ids[0] === task.id);
}

function Choice({ id, task }: { id: number; task?: TaskRow }) {
  if (!task) return <>#{id}</>;
  const standing = isUndecided(task)
    ? <span class="muted small">the best of {task.tries!.ids.length} tries</span>
    : <TaskBadge task={task} />;
  return <>#{id} {task.title} {standing}</>;
}

export function LandField(props: BoundFlag) {
  const hint = "Once it is done and its check has passed, and never otherwise";
  return <Check label="Land it without a review" hint={hint} {...props} />;
}

export const ONE_TRY = { agents: [] as string[], tries: "" };

export function countOfTries({ values: { agents, tries } }: Draft<typeof ONE_TRY>): number {
  return (agents.length || 1) * (Number(tries) || 1);
}

export function triesOf({ values: { agents, tries } }: Draft<typeof ONE_TRY>) {
  return {
    ...agents.length > 0 && { agents, agent: undefined },
    ...tries && { tries: Number(tries) },
  };
}

/** Send `triesOf(draft)`, whose `agents` take the place of `agent`. */
export function TriesFields({ draft }: { draft: Draft<typeof ONE_TRY> }) {
  const { agents } = draft.values;
  // One that was ticked stays in sight, though it may have gone since.
  const installed =
    useAgents().data?.filter((each) => each.available || agents.includes(each.name)) ?? [];
  const count = countOfTries(draft);
  return (
    <details class="more-options">
      <summary>Best of {count > 1 ? count : "several"} tries</summary>
      <div class="stack tight">
        <p class="hint">
          Each is a task with a cost cap of its own. You compare them and keep one.
        </p>
        <div class="field-row">
          {(installed.length > 1 || agents.length > 0) && (
            <fieldset class="field">
              <legend>Try with each of</legend>
              <div class="row page-lead">
                {installed.map(({ name }) => (
                  <Check
                    key={name}
                    label={name}
                    edited={agents.includes(name)}
                    checked={agents.includes(name)}
                    onChange={(on) => draft.set({ agents: toggled(agents, name, on) })}
                  />
                ))}
              </div>
            </fieldset>
          )}
          <TextField
            type="number"
            min={1}
            label={agents.length > 1 ? "Tries with each" : "Number of tries"}
            placeholder="1"
            {...draft.text("tries")}
          />
        </div>
      </div>
    </details>
  );
}
