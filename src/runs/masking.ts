// Keeps secrets out of what is stored of a run.

import { parseRecord } from "../base/json.ts";
import { Mask } from "../process/transcript/mask.ts";
import { type Secret, secretsIn } from "../process/transcript/secrets.ts";
import type { Owner, RunRecord } from "../store/runs.ts";
import { envFileSecrets } from "../workspaces/environment/env-files.ts";
import type { WorkspaceServices } from "../workspaces/workspace.ts";

type Services = Pick<WorkspaceServices, "store" | "config" | "environments">;

/** The columns that hold a program's output, or text that a template made of it. */
const TEXTS = [
  "result",
  "result_summary",
  "failure_detail",
  "failure_output",
  "loop_item",
  "rendered_prompt",
  "rendered_run",
  "rendered_check",
  "rendered_if",
  "rendered_for_each",
] as const;

/** Those in kept results, which can reach a step that has never had them in its environment. */
const RESULT_SECRETS = "secrets.json";

/** Of all the secrets that a task's or a chat's runs can come by. */
export function maskOf(services: Services, owner: Owner): Mask {
  const { store, config, environments } = services;
  const variables = [environments.daemon(), ...environments.allOf(owner), config().environment.set];
  return new Mask([
    ...variables.flatMap(secretsIn),
    ...workspacesOf(services, owner).flatMap((workspace) => envFileSecrets(store, workspace)),
    ...resultSecrets(services, owner),
  ]);
}

export function maskedRun(mask: Mask, values: Partial<RunRecord>): Partial<RunRecord> {
  const masked = { ...values };
  for (const column of TEXTS) {
    const text = values[column];
    if (!text) continue;
    masked[column] = column === "result_summary" ? mask.shortened(text) : mask.text(text);
  }
  return masked;
}

/** Keeps a step's result beside its environment, if later steps would otherwise read it masked. */
export function keepResult(services: Services, run: RunRecord, mask: Mask, result: string): void {
  if (run.kind !== "step" || mask.text(result) === result) return;
  const { store, environments } = services;
  const all = [...resultSecrets(services, run), ...mask.found(result)];
  const secrets = [...new Map(all.map((secret) => [secret.value, secret])).values()];
  store.reserve.spendOn(() => {
    environments.write(run, RESULT_SECRETS, JSON.stringify({ secrets }));
    environments.write(run, resultFile(run), result);
  });
}

/** A step's result as it gave it. */
export function resultOf({ environments }: Services, run: RunRecord): string {
  const stored = run.result ?? run.result_summary;
  return stored.includes("[masked ") ? environments.read(run, resultFile(run)) ?? stored : stored;
}

function resultFile({ id, started_at }: RunRecord): string {
  return `result-${id}-${started_at}`;
}

function resultSecrets({ environments }: Services, owner: Owner): Secret[] {
  return parseRecord(environments.read(owner, RESULT_SECRETS) ?? "")?.secrets as Secret[] ?? [];
}

function workspacesOf({ store: { chats, workspaces } }: Services, { task_id, chat_id }: Owner) {
  const taskId = task_id ?? chats.get(chat_id!)?.linked_task_id;
  return taskId ? [workspaces.ofTask(taskId) ?? []].flat() : workspaces.ofChat(chat_id!);
}
