// How a task's limits are set by whoever sets it going.
import { invalid } from "../../base/errors.ts";
import type { Caller } from "../../runs/credential.ts";
import { type Books, lowestCap } from "../../runs/spend/caps.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { isCostLimit } from "../run/spending.ts";
import type { TaskChange } from "../transition.ts";

export interface Restraints {
  paused?: boolean;
  restricted?: boolean;
  max_task_cost_usd?: number;
}

/** The task that an agent works for. That of a task's chat counts as the task's. */
export function taskOf({ chats, tasks }: Store, caller?: Caller): TaskRecord | undefined {
  const id = caller && (caller.run.task_id ?? chats.get(caller.run.chat_id!)?.linked_task_id);
  return id ? tasks.get(id) : undefined;
}

/** A task that an agent creates spends from the caps of the agent's own. */
export function capsOfNew(asked: Restraints, creator?: TaskRecord) {
  return {
    max_task_cost_usd: lowestCap(asked.max_task_cost_usd, creator?.max_task_cost_usd),
    charged_to: creator ? [creator.id, ...creator.charged_to] : [],
  };
}

/**
 * A task's limits once it is set going again. Nobody lifts `restricted`. An amount from a person is
 * the task's cap, and its alone; an agent can only lower the cap, and shares its own with the task.
 */
export function limitsAfter(
  store: Store,
  task: TaskRecord,
  asked: Restraints,
  caller?: Caller,
): TaskChange {
  const restricted = task.restricted || asked.restricted === true;
  const amount = asked.max_task_cost_usd;
  if (!caller) return { restricted, ...amount && { max_task_cost_usd: amount, charged_to: [] } };
  const payer = taskOf(store, caller);
  const isForeign = payer && store.tasks.rootOf(payer) !== store.tasks.rootOf(task);
  const payers = new Set([...task.charged_to, ...isForeign ? [payer.id, ...payer.charged_to] : []]);
  payers.delete(task.id);
  const max_task_cost_usd = lowestCap(task.max_task_cost_usd, amount);
  return { restricted, max_task_cost_usd, charged_to: [...payers] };
}

/** Refuses a raise that the configured cap would undo. */
export function assertCapInReach({ config }: Books, task: TaskRecord, asked: Restraints): void {
  const [amount, ceiling] = [asked.max_task_cost_usd ?? 0, config().max_task_cost_usd];
  const isRaise = amount > (task.max_task_cost_usd ?? Infinity) || isCostLimit(task.block_reason);
  if (!isRaise || !ceiling || amount <= ceiling) return;
  throw invalid(
    `a cap of $${amount} is above max_task_cost_usd in config.yaml, which is $${ceiling}`,
    {
      field: "max_task_cost_usd",
      hint: `Ask for no more than that, or first: vincent config set max_task_cost_usd ${amount}`,
    },
  );
}
