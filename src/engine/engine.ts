import { KeyedLock } from "../base/lock.ts";
import { GitHub } from "../github/github.ts";
import { LiveRuns } from "../runs/live.ts";
import { StepMcp } from "../runs/mcp/endpoints.ts";
import { TemporaryFiles } from "../runs/mcp/temporary-files.ts";
import { Quotas } from "../runs/quotas.ts";
import { GitHubTick } from "./github/tick.ts";
import { Scheduler } from "./scheduler.ts";
import type { Resources, Services } from "./services.ts";
import { StatusBoard } from "./tasks/status.ts";
import { Pods } from "../workspaces/cluster/pods.ts";
import { Trash } from "../workspaces/trash.ts";

/** What an operation works with. */
export interface Engine extends Services {
  scheduler: Scheduler;
  statuses: StatusBoard;
  github: GitHub;
  githubTick: GitHubTick;
  /** By root task id. Keeps a follow-up from starting in a worktree that is being removed. */
  treeLock: KeyedLock<number>;
  /** By idempotency key, so that of two requests that race, the second finds the first's task. */
  keyLock: KeyedLock<string>;
}

/** Nothing runs until `scheduler.start()`. */
export function createEngine(resources: Resources): Engine {
  const { store, config, log, git } = resources;
  const github = new GitHub({ env: git.env, marker: git.marker, log });
  const services: Services = {
    ...resources,
    live: new LiveRuns(),
    quotas: new Quotas(store, config),
    mcp: new StepMcp(),
    temporaryFiles: new TemporaryFiles(resources),
    repoLock: new KeyedLock(),
    pods: new Pods(resources),
    trash: new Trash(resources),
  };
  const statuses = new StatusBoard(store, services.live, log);
  services.live.onStatus = (run, text) => statuses.setOf(run, text);
  return {
    ...services,
    scheduler: new Scheduler(services),
    statuses,
    github,
    githubTick: new GitHubTick({ ...resources, github }),
    treeLock: new KeyedLock(),
    keyLock: new KeyedLock(),
  };
}
