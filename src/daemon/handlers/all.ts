import type { Daemon } from "../daemon.ts";
import type { Handlers } from "../http/handlers.ts";
import { authoringHandlers } from "./authoring.ts";
import { chatHandlers } from "./chats.ts";
import { daemonHandlers } from "./daemon.ts";
import { delegationHandlers } from "./delegation.ts";
import { githubHandlers } from "./github.ts";
import { backupHandlers, maintenanceHandlers, updateHandlers } from "./maintenance.ts";
import { projectHandlers } from "./projects.ts";
import { searchHandlers } from "./search.ts";
import { actionHandlers } from "./tasks/actions.ts";
import { landingHandlers, reviewHandlers } from "./tasks/review.ts";
import { taskHandlers } from "./tasks/tasks.ts";
import { triggerHandlers } from "./triggers.ts";
import { webHandlers } from "./web.ts";
import { workflowHandlers } from "./workflows.ts";

export function allHandlers(daemon: Daemon): Handlers {
  const { engine } = daemon;
  return {
    ...daemonHandlers(daemon),
    ...webHandlers(daemon),
    ...updateHandlers(daemon),
    ...maintenanceHandlers(daemon),
    ...projectHandlers(daemon),
    ...workflowHandlers(engine),
    ...authoringHandlers(engine),
    ...taskHandlers(daemon),
    ...actionHandlers(engine),
    ...landingHandlers(daemon),
    ...reviewHandlers(engine),
    ...searchHandlers(daemon),
    ...chatHandlers(daemon),
    ...delegationHandlers(daemon),
    ...githubHandlers(engine),
    ...backupHandlers(daemon),
    ...triggerHandlers(daemon),
  };
}
