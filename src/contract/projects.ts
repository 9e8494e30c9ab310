import * as z from "zod";
import type { Operation } from "./operation.ts";
import { Count, Name, query, Time } from "./values.ts";

export const Project = z.object({
  id: Count,
  name: z.string(),
  path: z.string(),
  default_branch: z.string(),
  default_workflow: z.string().nullable(),
  max_parallel_tasks: Count.nullable(),
  branch_template: z.string().nullable(),
  slots_used: Count,
  created_at: Time,
  updated_at: Time,
}).meta({ id: "Project" });
export type Project = z.infer<typeof Project>;

const ProjectSettings = z.strictObject({
  path: z.string(),
  name: Name.optional(),
  default_branch: Name.optional(),
  default_workflow: z.string().nullish(),
  max_parallel_tasks: z.int().min(1).nullish(),
  branch_template: z.string().nullish(),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;

export const projectOperations = {
  project_list: {
    description: "List the registered repositories.",
    agents: "restricted",
    output: z.array(Project),
  },
  project_create: {
    description: "Register a repository by the absolute path of its main checkout.",
    agents: "steps",
    body: ProjectSettings,
    status: 201,
    output: Project.extend({
      default_branch_reason: z.string().optional().describe("Why it was chosen, if none was given"),
    }),
  },
  project_get: { description: "Read a project.", agents: "restricted", output: Project },
  project_patch: {
    description: "Change a project. Null clears its workflow, cap or branch template.",
    agents: "steps",
    body: ProjectSettings.partial(),
    bodyRequired: true,
    nullable: true,
    output: Project,
  },
  project_delete: {
    description: "Forget a project and its tasks. `force` is needed while any is not archived.",
    agents: "none",
    query: z.object({ force: query.flag.optional() }),
  },
} as const satisfies Record<string, Operation>;
