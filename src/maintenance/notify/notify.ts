import { messageOf } from "../../base/errors.ts";
import type { DurableEvent } from "../../contract/events.ts";
import type { Resources } from "../../engine/services.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { HookQueue } from "./hooks.ts";

type StateChange = Extract<DurableEvent, { type: "task.state_changed" }>;

/** Until disposed of, runs `notify.command` whenever a root task enters a state in `notify.on`. */
export function startNotifying(resources: Resources): AsyncDisposable {
  const { store, log } = resources;
  const stack = new AsyncDisposableStack();
  const hooks = stack.use(new HookQueue(log));
  stack.use(store.events.subscribe((event) => {
    try {
      if (event.type === "task.state_changed") announce(resources, hooks, event);
    } catch (error) {
      log.warn("notify hook failed", { task: event.task_id, error: messageOf(error) });
    }
  }));
  return stack;
}

function announce(resources: Resources, hooks: HookQueue, event: StateChange): void {
  const { store, config, environment, dirs } = resources;
  const { on, command } = config().notify;
  if (command.length === 0 || !on.includes(event.payload.to)) return;
  const task = store.tasks.get(event.task_id!);
  if (!task || task.parent_task_id !== null) return;
  const project = store.projects.get(task.project_id)?.name ?? "";
  hooks.add({
    argv: command,
    cwd: dirs.config,
    env: environment(),
    stdin: `${JSON.stringify(notification(event, task, project))}\n`,
    subject: { task: task.id, to: event.payload.to },
  });
}

function notification({ id, type, ts, payload }: StateChange, task: TaskRecord, project: string) {
  const { from, to, current_step, kind, summary } = payload;
  return {
    event_id: id,
    type,
    ts,
    task_id: task.id,
    project_id: task.project_id,
    project,
    title: task.title,
    workflow: task.workflow,
    branch: task.workspace.branch,
    worktree_path: madePath(task.workspace) ?? "",
    from,
    to,
    current_step,
    steps_total: task.outline.length,
    block_reason: payload.block_reason ?? "",
    queued_reason: payload.queued_reason ?? "",
    admit_not_before: payload.admit_not_before ?? null,
    ...to === "awaiting_input" && { input: { kind, summary } },
  };
}
