import { SANDBOX_MODES } from "../../workflow/sandbox.ts";
import { LOG_LEVELS } from "../../base/logger.ts";
import { TASK_STATES } from "../../task/states.ts";
import { ACP, CAPABILITIES } from "../../workflow/catalog.ts";
import { type Data, fromData } from "../../yaml/data.ts";
import { bindingsFault } from "./bindings.ts";
import {
  boolean,
  dollars,
  duration,
  integer,
  type Kind,
  oneOf,
  path,
  size,
  text,
  withRule,
} from "./kinds.ts";
import * as many from "./collections.ts";
import * as rules from "./rules.ts";

/** One key. With no default it is required. */
export class Setting<T = unknown> {
  constructor(readonly kind: Kind<T>, readonly fallback?: T, readonly isSecret = false) {}
}

/** Under this symbol a section describes the members that the user names. */
export const USER_NAMED = Symbol("user-named");

export interface Section {
  readonly [name: string]: Setting | Section;
  readonly [USER_NAMED]?: Section;
}

export function memberOf(section: Section, name: string): Setting | Section | undefined {
  if (Object.hasOwn(section, name)) return section[name];
  return /^[a-z0-9][a-z0-9._-]*$/.test(name) ? section[USER_NAMED] : undefined;
}

function key<T>(kind: Kind<T>, fallback: Data): Setting<T> {
  return new Setting(kind, kind.read(fromData(fallback)));
}

/** One in which people keep credentials. */
function secret<T>({ kind, fallback }: Setting<T>): Setting<T> {
  return new Setting(kind, fallback, true);
}

const count = integer(1);
const timeout = withRule(duration, rules.positive);
const optionalDuration = withRule(duration, rules.notNegative);

const OWN_AGENT = {
  command: new Setting(withRule(many.commandOf(text), rules.namesProgram)),
  protocol: new Setting(oneOf(["acp", "text"])),
};

/** Every key of config.yaml. Defaults, reading, JSON, patches and `config get` all follow this. */
export const KEYS = {
  listen: key(withRule(text, rules.loopbackAddress), "127.0.0.1:0"),
  max_parallel_tasks: key(count, 3),
  max_parallel_chats: key(count, 3),
  branch_template: key(text, ""),
  defaults: {
    agent_timeout: key(timeout, "60m"),
    command_timeout: key(timeout, "15m"),
    input_timeout: key(timeout, "24h"),
    idle_timeout: key(optionalDuration, 0),
  },
  delete_empty_branch_on_archive: key(boolean, true),
  delete_remote_branch_on_archive: key(boolean, false),
  archive_landed_after: key(optionalDuration, 0),
  fetch_base_branch: key(boolean, true),
  worktree_dir: key(withRule(path, rules.emptyOrAbsolute), ""),
  transcript_retention_days: key(integer(0), 90),
  transcript_max_bytes: key(size, "512MB"),
  max_task_cost_usd: key(dollars, 0),
  max_tree_cost_usd: key(dollars, 0),
  max_daily_cost_usd: key(dollars, 0),
  max_task_tokens: key(integer(0), 0),
  usage_limit_recheck_interval: key(timeout, "15m"),
  usage_limit_auto_continue: key(oneOf(["always", "reported_only", "never"]), "always"),
  fallback: key(many.distinctListOf(withRule(text, rules.notBlank)), []),
  log_level: key(oneOf(LOG_LEVELS), "info"),
  debug: key(boolean, false),
  environment: {
    inherit: key(many.inheritance, "all"),
    unset: key(many.variableNames, []),
    set: secret(key(many.textMap(many.variableNameRule), {})),
  },
  agents: {
    ...Object.fromEntries(
      Object.entries(CAPABILITIES).map((
        [name, agent],
      ) => [name, { path: key(path, ""), ...agent === ACP && OWN_AGENT }]),
    ),
    [USER_NAMED]: OWN_AGENT,
  },
  delegation: {
    max_parallel: key(count, 4),
    max_open: key(count, 16),
    max_auto_turns: key(count, 20),
  },
  parallel: { max_parallel: key(count, 4) },
  fan_out: { max_depth: key(count, 3), max_tasks: key(count, 64) },
  loop: { max_iterations: key(count, 10) },
  include: { max_depth: key(count, 5) },
  mcp: { wire_steps: key(boolean, true), max_depth: key(count, 3), max_tasks: key(count, 32) },
  github: { enabled: key(boolean, true), poll_interval: key(duration, "5m") },
  update: { check: key(boolean, false), poll_interval: key(optionalDuration, "24h") },
  backup: {
    interval: key(withRule(duration, rules.offOrHourly), 0),
    keep: key(integer(0), 7),
    dir: key(withRule(path, rules.emptyOrAbsolute), ""),
  },
  notify: {
    on: key(many.distinctListOf(oneOf([...TASK_STATES, "land_failed" as const])), []),
    command: secret(key(many.commandOf(withRule(text, rules.notBlank)), [])),
  },
  triggers: { enabled: key(boolean, false) },
  sandbox: {
    mode: key(oneOf(SANDBOX_MODES), "auto"),
    writable: key(many.listOf(withRule(text, rules.sandboxPath)), []),
    hidden: key(many.listOf(withRule(text, rules.sandboxPath)), []),
  },
  container: {
    image: key(trimmed(text, ""), ""),
    runtime: key(trimmed(withRule(path, rules.oneWord), "docker"), "docker"),
    mount_agent_config: key(boolean, true),
    network: key(boolean, true),
    extra_mounts: key(many.listOf(withRule(path, rules.mount)), []),
  },
  kubernetes: {
    context: key(trimmed(text, ""), ""),
    namespace: key(trimmed(text, ""), ""),
    pod_template: key(trimmed(text, ""), ""),
    max_parallel: key(count, 20),
    idle_timeout: key(timeout, "10m"),
  },
  tui: {
    board: {
      group_by: key(many.distinctListOf(oneOf(["project", "workflow"])), ["project", "workflow"]),
    },
    hyperlinks: key(boolean, false),
    keys: key(withRule(many.textMap(), bindingsFault), {}),
  },
} satisfies Section;

function trimmed(kind: Kind<string>, whenBlank: string): Kind<string> {
  return { ...kind, read: (node) => kind.read(node).trim() || whenBlank };
}
