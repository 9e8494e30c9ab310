import type { KEYS, Setting } from "./keys.ts";

type DottedKeys<Section> = {
  [Name in keyof Section & string]: Section[Name] extends Setting ? Name
    : `${Name}.${DottedKeys<Section[Name]>}`;
}[keyof Section & string];

type Key =
  | DottedKeys<Omit<typeof KEYS, "agents">>
  | `agents.NAME.${"path" | "command" | "protocol"}`;

const BY_GROUP = {
  "Limits": {
    "max_parallel_tasks": "Tasks at work at once, counting lanes and agents that await an answer.",
    "max_parallel_chats": "Chats in a turn at once, counted apart from tasks.",
    "max_task_cost_usd": "The most dollars that a task or a subagent may spend. 0 is no cap.",
    "max_tree_cost_usd": "The most dollars that a task and its lanes may spend. 0 is no cap.",
    "max_daily_cost_usd":
      "The most dollars for one day; work then waits for the next. 0 is no cap.",
    "max_task_tokens": "The most tokens that a task or a subagent may use. 0 is no cap.",
    "defaults.agent_timeout": "The time limit of one agent attempt, such as 90s or 2h15m.",
    "defaults.command_timeout": "The time limit of one command or check.",
    "defaults.input_timeout": "How long an agent's question waits for you.",
    "defaults.idle_timeout": "Ends an agent that prints nothing for this long. 0 is off.",
    "parallel.max_parallel": "Members of a parallel group that run together.",
    "fan_out.max_depth": "Levels of lanes under one task.",
    "fan_out.max_tasks": "Lanes under one task, at all levels.",
    "loop.max_iterations": "The most iterations of a loop that sets no limit.",
    "include.max_depth": "Levels of workflows that include one another.",
  },
  "Agents": {
    "usage_limit_auto_continue": "When a quota runs out, always waits and goes on, reported_only " +
      "does so if the agent gave a reset time, and never blocks the task.",
    "usage_limit_recheck_interval": "The wait for a quota when the agent gave no reset time.",
    "fallback": "The agents that take over, in order, when one is out of quota or unavailable.",
    "agents.NAME.path": "Where its program is, if not on the PATH.",
    "agents.NAME.command": "The program that starts this agent, and its arguments.",
    "agents.NAME.protocol": "How vincent talks to this agent.",
    "mcp.wire_steps": "Gives agent steps the daemon's MCP tools.",
    "mcp.max_depth": "Levels in a chain of tasks that steps create.",
    "mcp.max_tasks": "Tasks in one chain of tasks that steps create.",
    "delegation.max_parallel": "Subagents in a turn at once, counted apart from other chats.",
    "delegation.max_open": "Subagents that one coordinator may have open.",
    "delegation.max_auto_turns":
      "Turns in a row that the daemon starts to hand a chat its reports.",
  },
  "Environment and sandbox": {
    "environment.inherit": "Which variables steps get: all, none, or a list of names.",
    "environment.unset": "Variables that steps do not get.",
    "environment.set": "Variables to add for steps, taken literally.",
    "sandbox.mode": "auto sandboxes agents where the machine can, strict always, and off never.",
    "sandbox.writable": "More folders that sandboxed agents may write to.",
    "sandbox.hidden": "More files and folders that sandboxed agents cannot read.",
  },
  "Branches and GitHub": {
    "branch_template": "How branches are named, such as wip/{{ .ID }}-{{ .Slug }}. " +
      "Empty gives vincent/ID-SLUG.",
    "worktree_dir": "The folder under which new worktrees go. Empty lets vincent choose.",
    "fetch_base_branch": "Fetches the base branch before starting from it.",
    "delete_empty_branch_on_archive": "Archiving deletes a branch with no commits of its own.",
    "delete_remote_branch_on_archive": "Archiving deletes the upstream of an empty branch too.",
    "archive_landed_after": "Archives a landed task after this long. 0 is never.",
    "github.enabled": "The one switch for every call to GitHub.",
    "github.poll_interval": "How often the daemon asks GitHub what is new. 0 is never.",
  },
  "Containers and Kubernetes": {
    "container.image": "Runs tasks in this image. Empty runs them on the host.",
    "container.runtime": "One docker-compatible program, by name or path, or kubernetes.",
    "container.mount_agent_config": "Shares the agents' logins and sessions with containers.",
    "container.network": "Gives containers a network. Without one, agent steps need " +
      "mcp.wire_steps to be false.",
    "container.extra_mounts": "More mounts, as /host/path:/container/path with an optional :ro.",
    "kubernetes.context": "The context of the cluster. The current one is never used.",
    "kubernetes.namespace": "Where pods are made. Empty is the context's namespace.",
    "kubernetes.pod_template": "A file that is merged into each pod.",
    "kubernetes.max_parallel": "Tasks in the cluster at once, apart from max_parallel_tasks.",
    "kubernetes.idle_timeout": "How long a pod outlasts its task's work.",
  },
  "The daemon": {
    "listen": "The API's address, loopback only. Port 0 takes any free port.",
    "triggers.enabled": "The switch for all triggers. Enabled ones act with nobody watching.",
    "notify.on": "The task states at which notify.command runs.",
    "notify.command": "A program of yours that tells you of a task, and its arguments.",
    "transcript_retention_days": "How many days an archived task or ended chat keeps its " +
      "transcripts. 0 is forever.",
    "transcript_max_bytes": "An attempt that prints more than this fails. 0 is no limit.",
    "backup.interval": "The time between scheduled backups: 0 for none, or at least 1h.",
    "backup.keep": "How many scheduled backups stay. 0 is all.",
    "backup.dir": "Where scheduled backups go. Empty is backups/ in the data directory.",
    "update.check": "Has the daemon look for a newer release. It installs nothing.",
    "update.poll_interval": "How often it looks for a release. 0 is never.",
    "log_level": "The least severe entries that the daemon's log gets.",
    "debug": "Records each agent's full command line in its transcript.",
  },
  "Terminal UI": {
    "tui.board.group_by": "What the board groups tasks by.",
    "tui.hyperlinks": "Makes pull requests and checks links, for terminals that have them.",
    "tui.keys": "Operations, each with the key that replaces its default.",
  },
};

type KeysOfEach<Group> = Group extends object ? keyof Group : never;
type Described = KeysOfEach<typeof BY_GROUP[keyof typeof BY_GROUP]>;

/** The compiler names here any key of the schema that has been given no meaning. */
const GROUPS: typeof BY_GROUP & Record<Exclude<Key, Described>, string> = BY_GROUP;

const MEANINGS = Object.entries(GROUPS).flatMap(([group, meanings]) =>
  Object.entries(meanings).map(([key, meaning]) => ({ key, group, meaning }))
);

/** What a dotted key is for, and its place in a listing. */
export function meaningOf(key: string): { group: string; meaning: string; rank: number } {
  const general = key.replace(/^agents\..+(?=\.\w+$)/, "agents.NAME");
  const rank = MEANINGS.findIndex((each) => each.key === general);
  const { group = "Other", meaning = "" } = MEANINGS[rank] ?? {};
  return { group, meaning, rank };
}
