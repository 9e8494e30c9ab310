import { useMemo, useState } from "preact/hooks";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { isLanded } from "../../../display/task/landing.ts";
import { href, navigate, useSearchParam } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { moveFocus, useShortcut } from "../../ui/controls/shortcuts.tsx";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Page } from "../../ui/layout/page.tsx";
import { useNextRow } from "../../ui/task/next.tsx";
import { useProjects } from "../../ui/task/queries.ts";
import { ArchiveLanded } from "./bulk-archive.tsx";
import { BulkBar } from "./bulk.tsx";
import { Found } from "./found.tsx";
import { type Filter, groupsOf, STATE_FILTERS } from "./groups.ts";
import { Health } from "./health.tsx";
import { BulkProgress } from "./perform-all.tsx";
import { type Marks, TaskGroup } from "./rows.tsx";
import { useBoardTasks } from "./tasks.ts";

export function BoardPage() {
  const [search, setSearch] = useSearchParam("q");
  const [project, setProject] = useSearchParam("project");
  const [state, setState] = useSearchParam("state");
  const projects = useProjects().data ?? [];
  const [all, setAll] = useSearchParam("all");
  const tasks = useBoardTasks(state === "archived", Boolean(all || search || project || state));

  useShortcut("/", "Search", () => document.querySelector<HTMLElement>("[type=search]")?.focus());
  useShortcut("j", "Next task", () => moveFocus("[data-task], .search-hit", 1));
  useShortcut("k", "Previous task", () => moveFocus("[data-task], .search-hit", -1));
  useShortcut("x", "Select the task", () => {
    document.activeElement?.closest(".task-row")?.querySelector("input")?.click();
  });

  return (
    <Page title="Board" lead={<Health />}>
      <div class="board-filters" role="search">
        <TextField
          bare
          type="search"
          label="Search tasks"
          placeholder="Search tasks and chats, archived ones too"
          value={search}
          onChange={setSearch}
        />
        <Select
          bare
          label="Project"
          value={project}
          onChange={setProject}
          options={[
            ["", "All projects"],
            ...projects.map(({ id, name }) => [`${id}`, name] as const),
          ]}
        />
        <Select
          bare
          label="State"
          value={state}
          onChange={setState}
          options={[
            ["", "All states"],
            ...STATE_FILTERS,
          ]}
        />
      </div>
      <Loaded query={tasks}>
        {(rows) => <Tasks tasks={rows} isCut={tasks.isCut} filter={{ search, project, state }} />}
      </Loaded>
      <BulkProgress />
      {/* A long board takes far longer to load than a search does. */}
      {!tasks.data && search.trim() && (
        <Found filter={{ search, project, state }} listed={[]} otherwise={null} />
      )}
      {tasks.isCut && (
        <Button kind="quiet" onClick={() => setAll("true")}>Show older finished tasks</Button>
      )}
    </Page>
  );
}

function Tasks({ tasks, isCut, filter }: { tasks: TaskRow[]; isCut: boolean; filter: Filter }) {
  const [marks, setMarks] = useState<Marks>(new Map());
  const groups = useMemo(() => groupsOf(tasks, filter), [tasks, ...Object.values(filter)]);
  useNextRow(groups.flatMap((group) => group.tasks));
  const mark = (ids: number[], on: boolean) =>
    setMarks((old) => {
      const next = new Map(old);
      const chosen = new Set(ids);
      for (const { id, decision } of tasks.filter(({ id }) => chosen.has(id))) {
        if (on) next.set(id, decision);
        else next.delete(id);
      }
      return next;
    });
  // What a filter hides is not acted on. A tick is for what the task waited on at the time.
  const marked = groups.flatMap((group) => group.tasks).filter(({ id }) => marks.has(id))
    .map((task) => ({ ...task, decision: marks.get(task.id)! }));
  const finished = groups.find(({ name }) => name === "Finished")?.tasks;
  const note = isCut && finished?.every(({ id }) => marks.has(id))
    ? "without the older finished tasks"
    : undefined;

  const empty = groups.length === 0 &&
    (Object.values(filter).some(Boolean) ? <NoMatch /> : <NoTasks />);
  return (
    <>
      {groups.map((group) => (
        <TaskGroup
          key={group.name}
          group={group}
          actions={group.name === "Finished" && group.tasks.some(isLanded) &&
            <ArchiveLanded project={filter.project} />}
          marks={marks}
          mark={mark}
        />
      ))}
      {filter.search.trim()
        ? <Found filter={filter} listed={groups.flatMap(({ tasks }) => tasks)} otherwise={empty} />
        : empty}
      {marked.length > 0 && (
        <BulkBar
          tasks={marked}
          note={note}
          unmark={(ids) => mark(ids, false)}
        />
      )}
    </>
  );
}

function NoMatch() {
  return (
    <Empty title="No task matches">
      <Button onClick={() => navigate(href("/"))}>Clear the filters</Button>
    </Empty>
  );
}

function NoTasks() {
  if (useProjects().data?.length === 0) {
    return (
      <Empty title="No projects yet">
        <p>Tasks work in a git repository of yours.</p>
        <a class="button primary" href={href("/settings/projects")}>Add a project</a>
      </Empty>
    );
  }
  return (
    <Empty title="No tasks yet">
      <p>
        Start one here, or in a repository with <code>vincent do "fix the failing test"</code>
      </p>
      <a class="button primary" href={href("/new")}>Start a task</a>
    </Empty>
  );
}
