/** Where each operation lives. Kept free of schemas so that a client starts without loading them. */
export const ROUTES = {
  health: ["GET", "/v1/health"],
  info: ["GET", "/v1/info"],
  openapi: ["GET", "/v1/openapi.json"],
  config_get: ["GET", "/v1/config"],
  config_patch: ["PATCH", "/v1/config"],
  setting_list: ["GET", "/v1/settings"],
  setting_set: ["PUT", "/v1/settings/{key}"],
  daemon_stop: ["POST", "/v1/daemon/stop"],
  update_status: ["GET", "/v1/update"],
  daemon_backup: ["POST", "/v1/daemon/backup"],
  backup_status: ["GET", "/v1/daemon/backup"],
  doctor: ["GET", "/v1/doctor"],
  doctor_fix: ["POST", "/v1/doctor/fix"],
  orphan_list: ["GET", "/v1/maintenance/orphans"],
  gc: ["POST", "/v1/maintenance/gc"],
  agent_list: ["GET", "/v1/agents"],
  agent_quota: ["POST", "/v1/agents/{name}/quota"],
  stats: ["GET", "/v1/stats"],
  search: ["GET", "/v1/search"],
  events: ["GET", "/v1/events"],
  file_upload: ["POST", "/v1/files"],
  web_code_create: ["POST", "/v1/web/codes"],
  web_sign_in: ["POST", "/v1/web/sessions"],

  project_list: ["GET", "/v1/projects"],
  project_create: ["POST", "/v1/projects"],
  project_get: ["GET", "/v1/projects/{id}"],
  project_patch: ["PATCH", "/v1/projects/{id}"],
  project_delete: ["DELETE", "/v1/projects/{id}"],

  workflow_list: ["GET", "/v1/workflows"],
  workflow_create: ["POST", "/v1/workflows"],
  workflow_patch: ["PATCH", "/v1/workflows"],
  workflow_definition: ["GET", "/v1/workflows/definition"],
  workflow_source: ["GET", "/v1/workflows/source"],
  workflow_write: ["PUT", "/v1/workflows/source"],
  workflow_delete: ["DELETE", "/v1/workflows/source"],
  workflow_schema: ["GET", "/v1/workflows/schema"],
  workflow_validate: ["POST", "/v1/workflows/validate"],
  resolve: ["POST", "/v1/resolve"],

  task_list: ["GET", "/v1/tasks"],
  task_create: ["POST", "/v1/tasks"],
  task_import: ["POST", "/v1/tasks/import"],
  task_get: ["GET", "/v1/tasks/{id}"],
  task_patch: ["PATCH", "/v1/tasks/{id}"],
  task_delete: ["DELETE", "/v1/tasks/{id}"],
  task_workflow: ["GET", "/v1/tasks/{id}/workflow"],
  task_compare: ["GET", "/v1/tasks/{id}/compare"],
  task_diff: ["GET", "/v1/tasks/{id}/diff"],
  task_events: ["GET", "/v1/tasks/{id}/events"],
  task_steps: ["GET", "/v1/tasks/{id}/steps"],
  task_transcript: ["GET", "/v1/tasks/{id}/steps/{run_id}/transcript"],
  step_status: ["POST", "/v1/tasks/{id}/steps/{step_id}/status"],

  task_cancel: ["POST", "/v1/tasks/{id}/cancel"],
  task_pause: ["POST", "/v1/tasks/{id}/pause"],
  task_resume: ["POST", "/v1/tasks/{id}/resume"],
  task_approve: ["POST", "/v1/tasks/{id}/approve"],
  task_reject: ["POST", "/v1/tasks/{id}/reject"],
  task_skip: ["POST", "/v1/tasks/{id}/skip"],
  task_answer: ["POST", "/v1/tasks/{id}/answer"],
  task_retry: ["POST", "/v1/tasks/{id}/retry"],
  task_repair: ["POST", "/v1/tasks/{id}/repair"],
  task_follow_up: ["POST", "/v1/tasks/{id}/follow_up"],
  task_revise: ["POST", "/v1/tasks/{id}/revise"],
  task_rewind: ["POST", "/v1/tasks/{id}/rewind"],
  task_say: ["POST", "/v1/tasks/{id}/say"],
  task_attach: ["POST", "/v1/tasks/{id}/attach"],
  task_exec: ["POST", "/v1/tasks/{id}/exec"],
  task_sync: ["POST", "/v1/tasks/{id}/sync"],
  task_pick: ["POST", "/v1/tasks/{id}/pick"],
  task_archive: ["POST", "/v1/tasks/{id}/archive"],
  task_chat: ["POST", "/v1/tasks/{id}/chat"],
  task_land: ["POST", "/v1/tasks/{id}/land"],
  task_land_preview: ["GET", "/v1/tasks/{id}/land"],
  task_land_cancel: ["DELETE", "/v1/tasks/{id}/land"],

  task_comment_list: ["GET", "/v1/tasks/{id}/comments"],
  task_comment_create: ["POST", "/v1/tasks/{id}/comments"],
  task_comment_edit: ["PATCH", "/v1/tasks/{id}/comments/{n}"],
  task_comment_delete: ["DELETE", "/v1/tasks/{id}/comments/{n}"],
  task_comment_restore: ["POST", "/v1/tasks/{id}/comments/{n}/restore"],

  chat_list: ["GET", "/v1/chats"],
  chat_create: ["POST", "/v1/chats"],
  chat_get: ["GET", "/v1/chats/{id}"],
  chat_delete: ["DELETE", "/v1/chats/{id}"],
  chat_send: ["POST", "/v1/chats/{id}/send"],
  chat_say: ["POST", "/v1/chats/{id}/say"],
  chat_answer: ["POST", "/v1/chats/{id}/answer"],
  chat_cancel: ["POST", "/v1/chats/{id}/cancel"],
  chat_archive: ["POST", "/v1/chats/{id}/archive"],
  chat_handoff: ["POST", "/v1/chats/{id}/handoff"],
  chat_close: ["POST", "/v1/chats/{id}/close"],
  chat_diff: ["GET", "/v1/chats/{id}/diff"],
  chat_land_preview: ["GET", "/v1/chats/{id}/land"],
  chat_land: ["POST", "/v1/chats/{id}/land"],
  chat_transcript: ["GET", "/v1/chats/{id}/turns/{seq}/transcript"],
  chat_events: ["GET", "/v1/chats/{id}/events"],

  subagent_run: ["POST", "/v1/subagents"],
  subagent_send: ["POST", "/v1/subagents/{id}/send"],
  subagent_peek: ["GET", "/v1/subagents/{id}/peek"],
  inbox_read: ["GET", "/v1/inbox"],
  inbox_ack: ["POST", "/v1/inbox/ack"],
  scratch_list: ["GET", "/v1/projects/{id}/scratch"],
  scratch_read: ["GET", "/v1/projects/{id}/scratch/{name}"],
  scratch_write: ["PUT", "/v1/projects/{id}/scratch/{name}"],

  project_github: ["GET", "/v1/projects/{id}/github"],
  project_github_issues: ["GET", "/v1/projects/{id}/github/issues"],
  project_github_pulls: ["GET", "/v1/projects/{id}/github/pulls"],
  task_github_pull: ["GET", "/v1/tasks/{id}/github/pull"],
  task_github_pull_link: ["POST", "/v1/tasks/{id}/github/pull"],
  task_github_pull_unlink: ["DELETE", "/v1/tasks/{id}/github/pull"],
  task_github_pull_checks: ["GET", "/v1/tasks/{id}/github/pull/checks"],
  task_github_pull_create: ["POST", "/v1/tasks/{id}/github/pull/create"],
  task_github_pull_push: ["POST", "/v1/tasks/{id}/github/pull/push"],
  task_github_pull_merge: ["POST", "/v1/tasks/{id}/github/pull/merge"],
  task_github_pull_close: ["POST", "/v1/tasks/{id}/github/pull/close"],
  task_github_pull_reopen: ["POST", "/v1/tasks/{id}/github/pull/reopen"],
  task_github_pull_ready: ["POST", "/v1/tasks/{id}/github/pull/ready"],
  task_github_pull_comment: ["POST", "/v1/tasks/{id}/github/pull/comment"],
  task_github_pull_rerun: ["POST", "/v1/tasks/{id}/github/pull/checks/rerun"],

  trigger_list: ["GET", "/v1/triggers"],
  trigger_create: ["POST", "/v1/triggers"],
  trigger_schema: ["GET", "/v1/triggers/schema"],
  trigger_validate: ["POST", "/v1/triggers/validate"],
  trigger_get: ["GET", "/v1/triggers/{id}"],
  trigger_patch: ["PATCH", "/v1/triggers/{id}"],
  trigger_write: ["PUT", "/v1/triggers/{id}"],
  trigger_delete: ["DELETE", "/v1/triggers/{id}"],
  trigger_deliveries: ["GET", "/v1/triggers/{id}/deliveries"],
  trigger_test: ["POST", "/v1/triggers/{id}/test"],
  trigger_poll: ["POST", "/v1/triggers/{id}/poll"],
  trigger_push: ["POST", "/v1/triggers/{id}/events"],
} as const;

/** The header in which a command passes on each variable that says where it was run. */
export const CALLER_HEADERS = {
  VINCENT_CHAT_ID: "X-Vincent-Chat-Id",
  VINCENT_TASK_ID: "X-Vincent-Task-Id",
} as const;

/** Holds a `SentEnvironment` as JSON, gzipped and then in base64. */
export const ENVIRONMENT_HEADER = "X-Vincent-Environment";

export interface SentEnvironment {
  variables: Record<string, string>;
  /** Where the caller is. */
  directory?: string;
  /** The caller serves every project, and its variables only the one that it is in. */
  session?: boolean;
}

/** The operations that read it: for new work, the task or chat that they name, or to find agents. */
export const ENVIRONMENT_FOR: Partial<Record<OperationName, "new" | "task" | "chat" | "agents">> = {
  agent_list: "agents",
  doctor: "agents",
  doctor_fix: "agents",
  task_create: "new",
  chat_create: "new",
  subagent_run: "new",
  task_resume: "task",
  task_retry: "task",
  task_repair: "task",
  task_follow_up: "task",
  task_revise: "task",
  task_rewind: "task",
  task_sync: "task",
  task_say: "task",
  task_attach: "task",
  task_chat: "task",
  task_land: "task",
  task_github_pull_create: "task",
  task_github_pull_push: "task",
  chat_send: "chat",
  chat_say: "chat",
  chat_handoff: "chat",
  chat_land: "chat",
  subagent_send: "chat",
};

export type OperationName = keyof typeof ROUTES;

/** The other path parameters are text, as is a trigger's id. */
type IntegerParam = "id" | "n" | "run_id" | "seq";

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? { [Key in Name]: Key extends IntegerParam ? number : string } & ParamsOf<Rest>
  : Record<never, never>;

export type Params<Name extends OperationName> = typeof ROUTES[Name][1] extends
  `/v1/triggers/{id}${string}` ? { id: string }
  : ParamsOf<typeof ROUTES[Name][1]>;

export function isIntegerParam(name: string, path: string): boolean {
  return ["id", "n", "run_id", "seq"].includes(name) && !path.startsWith("/v1/triggers/");
}

/** On a diff: its `tree`. */
export const TREE_HEADER = "X-Tree";

/** On the answer to a request that starts work while config.yaml is invalid. Percent-encoded. */
export const WARNING_HEADER = "X-Vincent-Warning";
