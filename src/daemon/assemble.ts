import { Environments } from "../workspaces/environment/environments.ts";
import { Agents } from "../agents/agents.ts";
import { messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { type Dirs, paths } from "../config/dirs.ts";
import { childEnvironment, layEnvironment } from "../config/environment.ts";
import { LiveConfig } from "../config/live.ts";
import { createEngine, type Engine } from "../engine/engine.ts";
import { workflowRules } from "../engine/tasks/plan.ts";
import { Git } from "../git/git.ts";
import { HELPERS_MARKER } from "../process/marker.ts";
import { userEnvironment } from "../process/self.ts";
import { Registry } from "../registry/registry.ts";
import { Store } from "../store/store.ts";

/** The engine and all that it stands on, which lasts as long as `stack`. */
export function assemble(
  dirs: Dirs,
  settings: LiveConfig,
  log: Logger,
  stack: AsyncDisposableStack,
): Engine {
  const own = userEnvironment();
  const config = () => settings.current;
  const environment = (caller = {}) =>
    childEnvironment(config().environment, layEnvironment(own, caller));
  const store = stack.use(new Store(paths(dirs).database));
  const environments = new Environments(store, dirs, () => own);
  const agents = stack.use(new Agents({ settings: () => config().agents, env: environment, log }));
  const registry = stack.use(
    new Registry({
      globalDir: paths(dirs).workflows,
      rules: () => workflowRules({ agents, config }),
      log,
      onChange: () => bestEffort(log, () => store.events.append("workflow.registry_changed", {})),
    }),
  );
  settings.onChange(() => bestEffort(log, () => store.events.append("config.changed", {})));
  registry.setProjects(store.projects.list());
  // The `environment` setting is for steps; our own git needs the user's credentials regardless.
  const git = new Git({ env: (dir) => environments.at(dir), marker: HELPERS_MARKER });
  return createEngine({
    dirs,
    config,
    environment,
    environments,
    log,
    store,
    git,
    agents,
    registry,
  });
}

/** For writes that a full disk must not turn into a crash, or into a daemon that cannot stop. */
export function bestEffort(log: Logger, write: () => void): void {
  try {
    write();
  } catch (error) {
    log.error("cannot write to the database", { error: messageOf(error) });
  }
}
