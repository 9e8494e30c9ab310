/**
 * A valid workflow. Keys are spelled as in YAML and hold only what the author wrote, except that
 * durations are milliseconds and `for_each` and `needs` are always lists.
 */
import type { SandboxSettings } from "./sandbox.ts";

type Platform = "linux" | "darwin" | "windows" | "posix";
type PermissionMode = "full-auto" | "restricted";
export type InputPolicy = "wait" | "deny" | "require";
export type Shell = "sh" | "pwsh" | "cmd";
export type Scope = "builtin" | "global" | "project";

export interface Workflow {
  name: string;
  description?: string;
  platforms?: Platform[];
  fields: Field[];
  defaults: Defaults;
  steps: Step[];
}

export interface Field {
  name: string;
  label?: string;
  description?: string;
  type: "string" | "integer" | "number" | "boolean" | "enum";
  required: boolean;
  default?: string;
  pattern?: string;
  values?: string[];
  multiple?: boolean;
}

export interface Selection {
  agent?: string;
  model?: string;
  effort?: string;
}

export interface AgentOptions extends Selection {
  permission_mode?: PermissionMode;
  on_input?: InputPolicy;
  input_timeout?: number;
  fallback?: string[];
}

interface RetryOptions {
  max_retries?: number;
  retry_backoff?: number;
}

export interface ContainerOptions {
  image?: string;
  runtime?: string;
  mount_agent_config?: boolean;
  network?: boolean;
  extra_mounts?: string[];
}

export interface Defaults extends AgentOptions, RetryOptions {
  timeout?: number;
  container?: ContainerOptions;
  sandbox?: Partial<SandboxSettings>;
}

interface StepBase {
  id: string;
  name?: string;
  if?: string;
  /** Snapshots only: the included workflows that the step came through, outermost first. */
  resolved_from?: string[];
}

interface WorkOptions extends RetryOptions {
  timeout?: number;
  allow_failure?: boolean;
  check?: string;
  check_timeout?: number;
}

export interface AgentStep extends StepBase, WorkOptions, AgentOptions {
  type: "agent";
  prompt: string;
  session?: "fresh" | "continue";
  project_check?: boolean;
  protect?: string[];
  /**
   * Snapshots only: the selections in the `defaults` of included files, innermost first. They stay
   * apart from the step's own keys because a task's overrides outrank them.
   */
  inherited?: Selection[];
}

export interface CommandStep extends StepBase, WorkOptions {
  type: "command";
  run: string;
  shell?: Shell;
  where?: "host";
  env?: Record<string, string>;
}

export interface ManualStep extends StepBase {
  type: "manual";
  instructions: string;
  timeout?: number;
}

export interface ParallelStep extends StepBase {
  type: "parallel";
  steps: Step[];
  max_parallel?: number;
  timeout?: number;
}

export interface LoopStep extends StepBase {
  type: "loop";
  steps: Step[];
  count?: number;
  for_each?: string[];
  max_iterations?: number;
  timeout?: number;
}

export interface ConditionStep extends StepBase {
  type: "condition";
  if: string;
}

export interface BreakStep extends StepBase {
  type: "break";
  if: string;
}

export interface IncludeStep extends StepBase {
  type: "include";
  workflow: string;
}

export interface Lane extends Selection {
  id: string;
  /** Replaced by `steps` and `resolved_from` in a snapshot. */
  workflow?: string;
  steps?: Step[];
  resolved_from?: string;
  if?: string;
  needs?: string[];
  fields?: Record<string, string>;
  priority?: number;
}

export interface FanOutStep extends StepBase, RetryOptions {
  type: "fan_out";
  lanes?: Lane[];
  lane?: Lane;
  for_each?: string[];
  /** Snapshots only: what `lanes` were derived from, once the step has been reached. */
  derived_from?: { for_each: string[]; lane: string };
  max_lanes?: number;
  schedule?: "barrier" | "eager";
  merge?: { on_conflict?: "block" | "agent"; agent?: AgentStep };
  timeout?: number;
}

/** A step that runs a process, with attempts and a check. */
export type WorkStep = AgentStep | CommandStep;

export type Step =
  | WorkStep
  | ManualStep
  | ParallelStep
  | LoopStep
  | ConditionStep
  | BreakStep
  | IncludeStep
  | FanOutStep;

export interface Finding {
  path?: string;
  line?: number;
  message: string;
}

/** What validation knows about one agent. */
export interface AgentCatalog {
  name: string;
  models: readonly string[];
  efforts: readonly string[];
  /** Used when nothing names a model; empty leaves the choice to the agent. */
  defaultModel: string;
  /** Whether it can ask a person mid-run. */
  input: Verdict;
  restricted: Verdict;
}

export type Verdict = "supported" | "unsupported" | "unknown";
