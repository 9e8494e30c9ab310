import type * as z from "zod";
import { agentOperations } from "./agents.ts";
import { chatChangeOperations } from "./chats/changes.ts";
import { chatOperations } from "./chats/chats.ts";
import { daemonOperations } from "./daemon.ts";
import { inboxOperations, scratchOperations } from "./chats/delegation.ts";
import { githubOperations } from "./github/operations.ts";
import { backupOperations } from "./maintenance/backup.ts";
import { doctorOperations } from "./maintenance/doctor.ts";
import { maintenanceOperations } from "./maintenance/gc.ts";
import { updateOperations } from "./maintenance/update.ts";
import { fileOperations } from "./messages.ts";
import type { Media, Operation } from "./operation.ts";
import { projectOperations } from "./projects.ts";
import type { OperationName } from "./routes.ts";
import { searchOperations } from "./search.ts";
import { settingOperations } from "./settings.ts";
import { sourceOperations } from "./sources.ts";
import { statsOperations } from "./stats.ts";
import { subagentOperations } from "./chats/subagents.ts";
import { actionOperations } from "./tasks/actions.ts";
import { execOperations } from "./tasks/exec.ts";
import { taskOperations } from "./tasks/operations.ts";
import { reviewOperations } from "./tasks/review.ts";
import { triggerOperations } from "./triggers.ts";
import { webOperations } from "./web.ts";
import { workflowOperations } from "./workflows.ts";

export const OPERATIONS = {
  ...daemonOperations,
  ...settingOperations,
  ...webOperations,
  ...updateOperations,
  ...doctorOperations,
  ...maintenanceOperations,
  ...agentOperations,
  ...statsOperations,
  ...searchOperations,
  ...projectOperations,
  ...workflowOperations,
  ...taskOperations,
  ...actionOperations,
  ...execOperations,
  ...reviewOperations,
  ...chatOperations,
  ...chatChangeOperations,
  ...fileOperations,
  ...subagentOperations,
  ...inboxOperations,
  ...scratchOperations,
  ...githubOperations,
  ...backupOperations,
  ...triggerOperations,
  ...sourceOperations,
} satisfies Record<OperationName, Operation>;

type Operations = typeof OPERATIONS;

type Part<Name extends OperationName, Key extends string> = Operations[Name] extends
  Record<Key, infer Schema extends z.ZodType> ? z.output<Schema> : Record<never, never>;

export type Query<Name extends OperationName> = Part<Name, "query">;
export type Body<Name extends OperationName> = Part<Name, "body">;

export type Output<Name extends OperationName> = Operations[Name] extends { output: Media }
  ? Response
  : Operations[Name] extends { output: unknown } ? Part<Name, "output">
  : void;

export interface ErrorEnvelope {
  error: { code: string; message: string; details?: Record<string, string>; hint?: string };
}
