/** What `render` knows besides the file: its flags and, if they ask for it, the daemon's facts. */

import { HOST } from "../../base/host.ts";
import { didYouMean } from "../../base/suggest.ts";
import { connect } from "../../client/discovery.ts";
import type { Config } from "../../config/settings.ts";
import type { Project } from "../../contract/projects.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { issueValues } from "../../github/template.ts";
import { expandWorkflow } from "../../workflow/expand.ts";
import type { Finding, Workflow } from "../../workflow/model.ts";
import { DEFAULT_RULES, type Rules } from "../../workflow/parse.ts";
import type { Known } from "../../workflow/render/context.ts";
import { keepOnly } from "../command.ts";
import { resolveProject } from "../input/project.ts";
import {
  type FieldOptions,
  fields,
  selection,
  type SelectionOptions,
} from "../input/task-options.ts";
import type { JsonOption } from "../output/messages.ts";
import { fetchReferences } from "./sources.ts";
import { admitting } from "./validate.ts";

export interface RenderOptions extends JsonOption, SelectionOptions, FieldOptions {
  task?: number;
  project?: string;
  title?: string;
  description?: string;
}

export interface RenderInputs {
  known: Known;
  rules: Rules;
  warnings: Finding[];
  /** Puts in the workflows that this one names, if there is anywhere to look them up. */
  expand(workflow: Workflow): Promise<Workflow>;
}

export async function renderInputs(options: RenderOptions): Promise<RenderInputs> {
  if (options.task !== undefined || options.project !== undefined) return await ask(options);
  keepOnly([]);
  const builtIn = DEFAULT_RULES.agents.map(({ name }) => name);
  const strangers = options.agent && !builtIn.includes(options.agent) ? [options.agent] : [];
  return {
    known: withFlags({}, options),
    rules: admitting(strangers),
    warnings: strangers.map((name) => ({
      message: `agent "${name}" is not built in, so it must be configured${
        didYouMean(name, builtIn)
      }`,
    })),
    expand: (workflow) => Promise.resolve(workflow),
  };
}

async function ask(options: RenderOptions): Promise<RenderInputs> {
  const client = connect();
  const task = options.task ? await client.call("task_get", { id: options.task }) : undefined;
  const project = await resolveProject(client, options.project ?? String(task?.project_id));
  const { agents, loop, include, fan_out } = await client.call("config_get") as unknown as Config;
  const rules = { ...admitting(Object.keys(agents)), maxIterations: loop.max_iterations };
  return {
    known: withFlags({ ...task && taskValues(task), project: projectValues(project) }, options),
    rules,
    warnings: [],
    expand: async (workflow) =>
      expandWorkflow(workflow, {
        lookup: await fetchReferences(client, workflow, project.id),
        os: HOST.os,
        rules,
        includeDepth: include.max_depth,
        fanOutDepth: fan_out.max_depth,
        fanOutTasks: fan_out.max_tasks,
      }),
  };
}

function withFlags(known: Known, options: RenderOptions): Known {
  const flags = { title: options.title, description: options.description, ...selection(options) };
  return {
    ...known,
    ...Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined)),
    fields: { ...known.fields, ...fields(options) },
  };
}

function taskValues(task: Task): Known {
  return {
    id: task.id,
    title: task.title,
    description: task.description,
    fields: task.fields,
    issue: issueValues(task.github_issue),
    baseBranch: task.base_branch,
    branch: task.branch_name,
    worktree: task.worktree_path ?? undefined,
    agent: task.agent_override ?? undefined,
    model: task.model_override ?? undefined,
    effort: task.effort_override ?? undefined,
  };
}

function projectValues({ id, name, path, default_branch }: Project): Known["project"] {
  return { ID: id, Name: name, Path: path, DefaultBranch: default_branch };
}
