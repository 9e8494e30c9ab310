import type { Background } from "../../base/background.ts";
import { messageOf } from "../../base/errors.ts";
import { Jobs } from "../../base/jobs.ts";
import { timestamp } from "../../base/time.ts";
import { after } from "../../base/timer.ts";
import type { Pull } from "../../contract/github/github.ts";
import { RepositoryError } from "../../git/errors.ts";
import { GitHubError } from "../../github/errors.ts";
import type { Remote } from "../../github/remote.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import { type GitHubResources, passGate } from "./gate.ts";
import { hasPushedTask, linkByBranch } from "./links.ts";

/** All that is asked of GitHub in the background. */
export class GitHubTick implements Background {
  /** Hears of a project's open pull requests, once its tasks are linked to them. */
  onOpenPulls?: (project: ProjectRecord, remote: Remote, open: Pull[]) => Promise<void>;
  readonly #listeners = new Set<() => Promise<void>>();
  readonly #jobs = new Jobs<"tick">();
  #timer?: Disposable;
  #endedAt = 0;

  constructor(private readonly resources: GitHubResources) {}

  /** Listings that heed the gate, a rate limit and the daemon's stop. They throw `GitHubError`. */
  itemsOf(project: ProjectRecord): Pick<Remote, "issues" | "pulls"> {
    return {
      issues: async (listing) => await (await this.#connect(project)).issues(listing),
      pulls: async (listing) => await (await this.#connect(project)).pulls(listing),
    };
  }

  /** Listeners are awaited in turn, also while GitHub is switched off. */
  onTick(listener: () => Promise<void>): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => this.#listeners.delete(listener) };
  }

  start(): void {
    this.#schedule();
  }

  onConfigChange(): void {
    this.#schedule();
  }

  async stop(): Promise<void> {
    this.#timer?.[Symbol.dispose]();
    await this.#jobs.stop();
  }

  /** Sets the timer by the settings in force. */
  #schedule(): void {
    const { config, github } = this.resources;
    const interval = config().github.poll_interval;
    this.#timer?.[Symbol.dispose]();
    if (interval <= 0 || this.#jobs.busy.length > 0 || this.#jobs.stopping.aborted) return;
    const due = Math.max(this.#endedAt + interval, github.limitedUntil);
    this.#timer = after(due - Date.now(), () => {
      if (Date.now() < github.limitedUntil) return this.#schedule();
      this.#jobs.run("tick", () => this.#tick()).then(() => {
        this.#endedAt = Date.now();
        this.#schedule();
      });
    });
  }

  async #tick(): Promise<void> {
    await this.#guarded(async () => {
      for (const project of this.resources.store.projects.list()) {
        await this.#guarded(() => this.#linkPulls(project));
      }
    });
    for (const listener of this.#listeners) await this.#guarded(listener);
  }

  async #linkPulls(project: ProjectRecord): Promise<void> {
    const { resources } = this;
    if (!resources.config().github.enabled || !await hasPushedTask(resources, project)) return;
    const remote = await this.#connect(project);
    const open = await remote.pulls({ state: "open", limit: Infinity });
    linkByBranch(resources.store, project, open);
    await this.onOpenPulls?.(project, remote, open);
  }

  async #connect(project: ProjectRecord): Promise<Remote> {
    const remote = await passGate(this.resources, project, { signal: this.#jobs.stopping });
    const { limitedUntil } = this.resources.github;
    if (Date.now() >= limitedUntil) return remote;
    const message = `GitHub's rate limit is used up until ${timestamp(limitedUntil)}`;
    throw new GitHubError("rate_limited", { message });
  }

  /** A failed call is in the log already, and a project that is not on GitHub is no news. */
  async #guarded(work: () => Promise<void>): Promise<void> {
    try {
      if (!this.#jobs.stopping.aborted) await work();
    } catch (error) {
      const isExpected = error instanceof GitHubError || error instanceof RepositoryError;
      const level = isExpected ? "debug" : "error";
      this.resources.log[level]("GitHub tick failed", { error: messageOf(error) });
    }
  }
}
