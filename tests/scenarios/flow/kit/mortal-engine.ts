import { Environments } from "../../../../src/workspaces/environment/environments.ts";
import { DatabaseSync } from "node:sqlite";
import { Agents } from "../../../../src/agents/agents.ts";
import { paths } from "../../../../src/config/dirs.ts";
import { LiveConfig } from "../../../../src/config/live.ts";
import { createEngine } from "../../../../src/engine/engine.ts";
import { createProject } from "../../../../src/engine/projects/settings.ts";
import { recoverTasks } from "../../../../src/engine/recovery.ts";
import { createTask } from "../../../../src/engine/tasks/create.ts";
import { workflowRules } from "../../../../src/engine/tasks/plan.ts";
import { Git } from "../../../../src/git/git.ts";
import { newMarker } from "../../../../src/process/marker.ts";
import { Registry } from "../../../../src/registry/registry.ts";
import { recoverRuns } from "../../../../src/runs/recovery.ts";
import { Store } from "../../../../src/store/store.ts";

const log = { debug() {}, info() {}, warn() {}, error() {} };

/**
 * The real engine of an `Installation`, in this process, so that it can die at a chosen commit.
 * A dead engine can neither write to its database nor start a process, git included.
 */
export class MortalEngine {
  commits = 0;
  dead = false;
  #death;
  #stack = new AsyncDisposableStack();
  #lasting;

  constructor(installation) {
    this.installation = installation;
    const dirs = { config: installation.configDir, data: installation.dataDir };
    Deno.mkdirSync(paths(dirs).worktrees, { recursive: true });
    const settings = this.#stack.use(LiveConfig.open(dirs, log));
    const config = () => settings.current;
    const environment = () => this.#ifAlive(installation.env);
    const agents = this.#stack.use(
      new Agents({ settings: () => config().agents, env: environment, log }),
    );
    const rules = () => workflowRules({ agents, config });
    const registry = this.#stack.use(
      new Registry({ globalDir: paths(dirs).workflows, rules, log, onChange() {} }),
    );
    this.#lasting = { dirs, config, environment, log, agents, registry };
    this.#stack.defer(watchCommits((commit) => this.#commit(commit)));
    this.#assemble();
  }

  async addTask(workflow) {
    const { project } = await createProject(this.engine, { path: this.installation.repo });
    const request = { project_id: project.id, title: "Root", workflow };
    return (await createTask(this.engine, request)).task;
  }

  /** Dies `when` ("before" or "after") the `commits`-th commit from now, if given one. */
  async start(death) {
    this.#death = death && { at: this.commits + death.commits, when: death.when };
    try {
      await recoverRuns(this.engine);
      recoverTasks(this.engine);
    } catch (error) {
      if (!this.dead) throw error;
    }
    if (!this.dead) this.engine.scheduler.start();
  }

  async restart(death) {
    await this.#stop();
    this.dead = false;
    this.#death = undefined;
    this.#assemble();
    await this.start(death);
  }

  async [Symbol.asyncDispose]() {
    await this.#stop();
    await this.#stack.disposeAsync();
  }

  #assemble() {
    const { dirs, environment } = this.#lasting;
    const store = new Store(paths(dirs).database);
    const git = new Git({ env: environment, marker: newMarker() });
    const environments = new Environments(store, dirs, () => this.installation.env);
    this.engine = createEngine({ ...this.#lasting, store, git, environments });
  }

  async #stop() {
    await this.engine.scheduler.stop();
    this.engine.store[Symbol.dispose]();
  }

  #commit(commit) {
    this.#ifAlive();
    const when = ++this.commits === this.#death?.at && this.#death.when;
    if (when) {
      this.dead = true;
      queueMicrotask(() => this.engine.scheduler.stop());
    }
    if (when === "before") this.#ifAlive();
    return commit();
  }

  #ifAlive(value) {
    if (this.dead) throw new Error("the engine is dead");
    return value;
  }
}

/** Hands every statement that commits to `intercept`, until the function it returns is called. */
function watchCommits(intercept) {
  const { prepare } = DatabaseSync.prototype;
  DatabaseSync.prototype.prepare = function (sql) {
    const statement = prepare.call(this, sql);
    const isWrite = /^\s*(INSERT|UPDATE|DELETE)/.test(sql);
    if (!isWrite && sql !== "COMMIT") return statement;
    const watched = (method) => (...values) => {
      const execute = () => statement[method](...values);
      return isWrite && this.isTransaction ? execute() : intercept(execute);
    };
    return { run: watched("run"), all: watched("all") };
  };
  return () => DatabaseSync.prototype.prepare = prepare;
}
