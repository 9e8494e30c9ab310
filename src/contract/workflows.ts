import * as z from "zod";
import type { Operation } from "./operation.ts";
import { Count, Fields, Name, query, selection } from "./values.ts";

export const Finding = z.object({
  path: z.string().optional(),
  line: Count.optional(),
  message: z.string(),
}).meta({ id: "Finding" });

const Field = z.object({
  name: z.string(),
  label: z.string().optional(),
  description: z.string().optional(),
  type: z.enum(["string", "integer", "number", "boolean", "enum"]),
  required: z.boolean(),
  pattern: z.string().optional(),
  values: z.array(z.string()).optional(),
  multiple: z.boolean().optional(),
  default: z.string().optional(),
}).meta({ id: "Field" });

export const Definition = z.record(z.string(), z.unknown()).meta({
  id: "Definition",
  description: "A workflow under its YAML keys, holding only what its author wrote",
});

const EntryHead = z.object({
  name: z.string(),
  scope: z.enum(["builtin", "global", "project"]),
  project_id: Count.nullable(),
  file: z.string().optional(),
  version: z.string().optional(),
  platforms: z.array(z.string()).optional(),
  platform_supported: z.boolean(),
  requires_input: z.boolean(),
  errors: z.array(Finding).optional(),
  warnings: z.array(Finding).optional(),
  error: z.string().nullable(),
  fault: z.object({ message: z.string(), hint: z.string().optional() })
    .describe("Why no task can start from it here, though its file is valid").optional(),
  last_good: z.literal(true).describe("Its file is invalid, and an earlier version runs")
    .optional(),
  hidden: z.literal(true).describe("Its name stands for another file here").optional(),
});

export const WorkflowEntry = EntryHead.extend({
  description: z.string(),
  fields: z.array(Field),
  steps: z.array(
    z.object({ id: z.string(), name: z.string(), type: z.string(), agent: z.string().optional() }),
  ),
  includes: z.array(z.string()).optional(),
}).meta({ id: "WorkflowEntry" });
export type WorkflowEntry = z.infer<typeof WorkflowEntry>;

export const SelectionSource = z.enum(["step", "task", "workflow", "adapter", "fallback"]);
const Sourced = z.object({ value: z.string(), source: SelectionSource }).nullable();

export const Resolution = z.object({
  workflow: z.string(),
  steps: z.array(z.object({
    id: z.string(),
    name: z.string(),
    type: z.string(),
    agent: Sourced,
    model: Sourced,
    effort: Sourced,
  })),
  branch: z.object({
    value: z.string(),
    source: z.enum(["default", "config", "project", "task"]),
    placeholder: z.boolean(),
  }).nullable(),
}).meta({ id: "Resolution" });
export type Resolution = z.infer<typeof Resolution>;

const SchemaRows = z.array(z.object({
  name: z.string(),
  control: z.string(),
  values: z.array(z.string()).optional(),
  required: z.boolean().optional(),
  help: z.string().optional(),
}));

const WorkflowSchema = z.object({
  top_level: SchemaRows,
  defaults: SchemaRows,
  field: SchemaRows,
  common: SchemaRows,
  lane: SchemaRows,
  merge: SchemaRows,
  container: SchemaRows,
  sandbox: SchemaRows,
  steps: z.array(z.object({
    type: z.string(),
    fields: SchemaRows,
    common: z.array(z.string()),
    contexts: z.array(z.string()),
    help: z.string().optional(),
  })),
  contexts: z.array(z.string()),
}).meta({ id: "WorkflowSchema" });

export const Written = z.object({
  name: z.string(),
  scope: z.enum(["global", "project"]),
  file: z.string(),
  version: z.string(),
  errors: z.array(Finding),
  warnings: z.array(Finding),
}).meta({ id: "Written" });
export type Written = z.infer<typeof Written>;

const source = { value: z.string().optional(), block: z.boolean().optional() };

export const PatchOp = z.strictObject({
  op: z.enum(["set", "insert", "remove", "move"]),
  path: z.string().min(1),
  ...source,
  item: z.array(z.strictObject({ key: z.string(), ...source })).optional(),
  to: z.int().min(0).optional(),
});
export type PatchOp = z.infer<typeof PatchOp>;

const inProject = { project_id: query.integer(1).optional() };
const named = z.object({ name: z.string().min(1), ...inProject });
const ProjectId = z.int().min(1).optional();

export const workflowOperations = {
  workflow_list: {
    description: "List workflows by name, broken files included. `project_id` adds its scope.",
    agents: "restricted",
    query: z.object(inProject),
    output: z.object({ workflows: z.array(WorkflowEntry) }),
  },
  workflow_create: {
    description: "Write a new workflow file: a starter, or a copy of the workflow `from`.",
    agents: "none",
    body: z.strictObject({
      scope: z.enum(["global", "project"]),
      name: Name,
      project_id: ProjectId,
      from: z.string().optional(),
      from_project_id: ProjectId,
    }),
    status: 201,
    output: Written,
  },
  workflow_patch: {
    description: "Edit a workflow file in place, if it is still at `version` and stays valid.",
    agents: "none",
    query: named,
    body: z.strictObject({ version: z.string().min(1), ops: z.array(PatchOp).min(1).max(512) }),
    largeBody: true,
    output: Written,
  },
  workflow_definition: {
    description: "Read one workflow in full. `definition` is null if its file is broken.",
    agents: "restricted",
    query: named.extend({
      file: z.string().describe("A listed `file`, to read whatever its name is now").optional(),
    }),
    output: EntryHead.extend({ definition: Definition.nullable() }),
  },
  workflow_schema: {
    description: "Describe the keys of the workflow language, for form-based editors.",
    agents: "restricted",
    output: WorkflowSchema,
  },
  workflow_validate: {
    description: "Check workflow source without storing it.",
    agents: "restricted",
    body: z.strictObject({ yaml: z.string().min(1) }),
    largeBody: true,
    output: z.object({
      valid: z.boolean(),
      name: z.string().optional(),
      errors: z.array(Finding),
      warnings: z.array(Finding),
    }),
  },
  resolve: {
    description: "Show the agent, model, effort and branch that a new task would get.",
    agents: "restricted",
    body: z.strictObject({
      workflow: z.string().min(1),
      project_id: ProjectId,
      ...selection,
      title: z.string().optional(),
      fields: Fields.optional(),
      base_branch: Name.optional(),
      branch_name: Name.optional(),
    }),
    largeBody: true,
    output: Resolution,
  },
} as const satisfies Record<string, Operation>;
