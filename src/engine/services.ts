import type { Agents } from "../agents/agents.ts";
import type { KeyedLock } from "../base/lock.ts";
import type { Logger } from "../base/logger.ts";
import type { Dirs } from "../config/dirs.ts";
import type { Config } from "../config/settings.ts";
import type { Git } from "../git/git.ts";
import type { Registry } from "../registry/registry.ts";
import type { ChatRecord } from "../store/chats/chats.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import type { BaseVerdict } from "./checks/project-check.ts";
import type { CheckCommands } from "./checks/project.ts";
import type { Engine } from "./engine.ts";
import type { Endpoints } from "./live/endpoints.ts";
import type { LiveOutput } from "./live/output.ts";
import type { Questions } from "./live/questions.ts";
import type { Quotas } from "./live/quotas.ts";
import type { Loans } from "./mcp/loans.ts";
import type { Job } from "./run/attempt/job.ts";
import type { Gateways } from "./workplace/gateways.ts";
import type { Block, Outcome } from "./run/outcome.ts";
import type { Site } from "./run/site.ts";

/** What a later layer does around the engine's work in a worktree. */
export interface WorktreeHooks {
  /** Before the steps of every admission. A block keeps them from running. */
  prepare(site: Site): Promise<Block | undefined>;
  /** Before the worktree is removed. Undefined if there was nothing to run. */
  tearDown(engine: Engine, task: TaskRecord): Promise<{ warning?: string } | undefined>;
  tearDownChat(resources: Resources, chat: ChatRecord): Promise<unknown>;
  /** Sets up and checks the commit that the task started from, as part of `job`. */
  checkBase(site: Site, job: Job, commands: CheckCommands): Promise<BaseVerdict>;
  runRevision(site: Site, steps: () => Promise<Outcome>): Promise<Outcome>;
}

/** What the daemon hands to the engine. */
export interface Resources {
  dirs: Dirs;
  /** The settings in force, to be read at the moment of use. */
  config(): Config;
  /** The daemon's environment under the `environment` setting. */
  environment(): Record<string, string>;
  log: Logger;
  store: Store;
  git: Git;
  agents: Agents;
  registry: Registry;
  hooks: WorktreeHooks;
}

/** What a running task works with. */
export interface Services extends Resources {
  output: LiveOutput;
  questions: Questions;
  quotas: Quotas;
  endpoints: Endpoints;
  gateways: Gateways;
  loans: Loans;
  /** By project id. Git cannot add or remove two worktrees of one repository at once. */
  repoLock: KeyedLock<number>;
}
