import { messageOf } from "../../base/errors.ts";
import type { DurableEvent, EventPayloads } from "../../contract/events.ts";
import type { Resources } from "../../engine/services.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { HookQueue } from "./hooks.ts";

type News = Extract<DurableEvent, { type: "task.state_changed" | "task.land_failed" }>;

/** Until disposed of, runs `notify.command` whenever what `notify.on` names befalls a root task. */
export function startNotifying(resources: Resources): AsyncDisposable {
  const { store, log } = resources;
  const stack = new AsyncDisposableStack();
  const hooks = stack.use(new HookQueue(log));
  stack.use(store.events.subscribe((event) => {
    try {
      if (event.type !== "task.state_changed" && event.type !== "task.land_failed") return;
      announce(resources, hooks, event);
    } catch (error) {
      log.warn("notify hook failed", { task: event.task_id, error: messageOf(error) });
    }
  }));
  return stack;
}

function announce(resources: Resources, hooks: HookQueue, event: News): void {
  const { store, config, environment, dirs } = resources;
  const { on, command } = config().notify;
  const to = event.type === "task.land_failed" ? "land_failed" : event.payload.to;
  if (command.length === 0 || !on.includes(to)) return;
  const task = store.tasks.get(event.task_id!);
  if (!task || task.parent_task_id !== null) return;
  const project = store.projects.get(task.project_id)?.name ?? "";
  hooks.add({
    argv: command,
    cwd: dirs.config,
    env: environment(),
    stdin: `${JSON.stringify(notification(event, task, project))}\n`,
    subject: { task: task.id, to },
  });
}

function notification(event: News, task: TaskRecord, project: string) {
  const { id, type, ts } = event;
  const payload: EventPayloads["task.state_changed"] = event.type === "task.state_changed"
    ? event.payload
    : { from: task.state, to: task.state, current_step: task.current_step };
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
    ...event.type === "task.land_failed" && { land_failure: event.payload.reason },
  };
}
