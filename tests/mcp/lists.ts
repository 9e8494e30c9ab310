/** What is a tool and what never is, written out by hand to hold the contract to. */

const each = (prefix, names) => names.split(" ").map((name) => `${prefix}${name}`);

/** For every caller, restricted steps included. */
export const READING = {
  health: "GET /health",
  info: "GET /info",
  doctor: "GET /doctor",
  config_get: "GET /config",
  agent_list: "GET /agents",
  update_status: "GET /update",
  orphan_list: "GET /maintenance/orphans",
  resolve: "POST /resolve",
  stats: "GET /stats",
  search: "GET /search",
  project_list: "GET /projects",
  project_get: "GET /projects/{}",
  project_github: "GET /projects/{}/github",
  project_github_issues: "GET /projects/{}/github/issues",
  project_github_pulls: "GET /projects/{}/github/pulls",
  workflow_list: "GET /workflows",
  workflow_schema: "GET /workflows/schema",
  workflow_definition: "GET /workflows/definition",
  workflow_validate: "POST /workflows/validate",
  trigger_list: "GET /triggers",
  trigger_schema: "GET /triggers/schema",
  trigger_validate: "POST /triggers/validate",
  trigger_get: "GET /triggers/{}",
  trigger_deliveries: "GET /triggers/{}/deliveries",
  trigger_test: "POST /triggers/{}/test",
  task_list: "GET /tasks",
  task_get: "GET /tasks/{}",
  task_compare: "GET /tasks/{}/compare",
  task_workflow: "GET /tasks/{}/workflow",
  task_steps: "GET /tasks/{}/steps",
  task_comment_list: "GET /tasks/{}/comments",
  task_diff: "GET /tasks/{}/diff",
  task_transcript: "GET /tasks/{}/steps/{}/transcript",
  task_github_pull: "GET /tasks/{}/github/pull",
  task_github_pull_checks: "GET /tasks/{}/github/pull/checks",
};

const actions = (names) =>
  Object.fromEntries(names.split(" ").map((name) => [`task_${name}`, `POST /tasks/{}/${name}`]));

export const RESTRICTED = {
  ...READING,
  task_create: "POST /tasks",
  step_status: "POST /tasks/{}/steps/{}/status",
};

export const STEPS = {
  ...RESTRICTED,
  ...actions("cancel pause retry repair archive follow_up sync"),
  project_create: "POST /projects",
  project_patch: "PATCH /projects/{}",
  trigger_poll: "POST /triggers/{}/poll",
  task_patch: "PATCH /tasks/{}",
  task_github_pull_link: "POST /tasks/{}/github/pull",
  task_github_pull_unlink: "DELETE /tasks/{}/github/pull",
  scratch_list: "GET /projects/{}/scratch",
  scratch_read: "GET /projects/{}/scratch/{}",
  scratch_write: "PUT /projects/{}/scratch/{}",
};

export const CHATS = {
  ...STEPS,
  subagent_run: "POST /subagents",
  subagent_send: "POST /subagents/{}/send",
  subagent_peek: "GET /subagents/{}/peek",
  inbox_read: "GET /inbox",
  inbox_ack: "POST /inbox/ack",
  chat_list: "GET /chats",
  chat_get: "GET /chats/{}",
  chat_diff: "GET /chats/{}/diff",
  chat_transcript: "GET /chats/{}/turns/{}/transcript",
  chat_cancel: "POST /chats/{}/cancel",
  chat_archive: "POST /chats/{}/archive",
};

export const CLIENTS = { ...CHATS, ...actions("approve reject skip resume answer") };

/** No tools, but open over HTTP to those at that level. */
export const STREAMS = { events: RESTRICTED, task_events: RESTRICTED, chat_events: CHATS };

/** `*` stands for any method, or any rest of a path. */
export const NEVER = [
  ...each("POST /", "daemon/stop maintenance/gc doctor/fix tasks/import"),
  "* /daemon/backup",
  "GET /settings",
  "* /workflows/source",
  "PUT /triggers/{}",
  "PUT /settings/{}",
  ...each("DELETE /", "projects/{} tasks/{} triggers/{}"),
  ...each("PATCH /", "config workflows triggers/{}"),
  ...each("POST /", "workflows agents/{}/quota triggers triggers/{}/events"),
  ...each(
    "POST /tasks/{}/github/pull/",
    "create push ready merge close reopen comment checks/rerun",
  ),
  ...each("POST /chats/{}/", "send say answer handoff close land"),
  "GET /chats/{}/land",
  "POST /chats",
  "POST /files",
  "DELETE /chats/{}",
  ...each("* /tasks/{}/", "chat land pick revise rewind say attach exec comments/*"),
  "POST /tasks/{}/comments",
  "* /web/*",
  ...each("GET /", "openapi.json events tasks/{}/events chats/{}/events"),
];

export const namesOf = (tools) => [...Object.keys(tools), "task_wait"].sort();
