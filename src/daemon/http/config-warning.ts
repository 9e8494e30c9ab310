import type { LiveConfig } from "../../config/live.ts";
import { type OperationName, WARNING_HEADER } from "../../contract/routes.ts";
import type { Principal } from "../authority/principal.ts";

/** What follows each of these runs under the settings, and so under their caps. */
const STARTS_WORK: readonly OperationName[] = [
  "task_create",
  "task_resume",
  "task_approve",
  "task_skip",
  "task_retry",
  "task_repair",
  "task_follow_up",
  "task_revise",
  "task_rewind",
  "task_sync",
  "task_pick",
  "task_say",
  "task_land",
  "task_chat",
  "chat_create",
  "chat_send",
  "chat_say",
  "chat_handoff",
  "chat_land",
  "subagent_run",
  "subagent_send",
  "trigger_poll",
];

const FAULT_CHARACTERS = 500;

/** The header that says so, if work starts while config.yaml is being ignored. */
export function configWarning(
  settings: LiveConfig,
  name: OperationName,
  principal: Principal,
): Record<string, string> {
  const fault = STARTS_WORK.includes(name) && settings.fault();
  if (!fault) return {};
  // A fault may quote a value, and an agent is not shown all of those.
  const cause = principal.kind === "agent"
    ? ""
    : `: ${fault.split("\n")[0]!.slice(0, FAULT_CHARACTERS)}`;
  const warning =
    `config.yaml is invalid, so the settings and caps from before still apply${cause}`;
  return { [WARNING_HEADER]: encodeURIComponent(warning.toWellFormed()) };
}
