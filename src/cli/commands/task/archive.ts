import { invalid } from "../../../base/errors.ts";
import { plural } from "../../../base/text.ts";
import { connect } from "../../../client/discovery.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { size } from "../../../display/format.ts";
import { branchLines } from "../../../display/task/facts.ts";
import { stderr } from "../../../display/terminal.ts";
import { inDependencyOrder } from "../../../task/dependencies.ts";
import type { CliCommand } from "../../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../../input/project.ts";
import { each, id } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption, printResult, warn } from "../../output/messages.ts";
import { DELETE_BRANCH_FLAG, deleteCommand, suggestForce } from "../../shared/removal.ts";
import { type Action, actOnEach, actOnTasks, changed } from "../../task/many.ts";
import { stateLine } from "../../task/report.ts";

interface ArchiveOptions extends JsonOption {
  landed?: boolean;
  project?: string;
  force?: boolean;
  deleteBranch?: boolean;
}

export const archive = {
  summary: "Remove finished tasks' worktrees",
  details: "Their records and transcripts stay, and so does a branch that holds a commit. " +
    "Each goes before the tasks that it comes after.",
  declare: (command) =>
    command
      .argument("[id...]", "the tasks", each(id))
      .option("--landed", "every finished task whose work is all on its base branch")
      .option(PROJECT_FLAG, `with --landed, only this project's: ${A_PROJECT}`)
      .option(...DELETE_BRANCH_FLAG)
      .option("--force", "discard changes and commits that only the worktree has")
      .option(...JSON_FLAG),
  async run(ids: number[], options: ArchiveOptions) {
    const { landed = false, project, force, deleteBranch } = options;
    if (ids.length > 0 === landed) throw invalid("give either task ids or --landed");
    if (project !== undefined && !landed) {
      throw invalid("--project applies to --landed, which was not given");
    }
    const body = { force, delete_branch: deleteBranch };
    const action: Action = {
      order: dependentsFirst,
      async act(client, id) {
        const task = await client.call("task_archive", { id, body }).catch(
          suggestForce("task", id),
        );
        return changed(task, stateLine(task), ...branchLines(task.branch));
      },
    };
    if (!landed) return await actOnTasks(ids, options, action);
    return await actOnEach(await landedIds(options), options, action);
  },
} satisfies CliCommand;

/** A task is kept for those that build on it, and takes its lanes with it. */
function dependentsFirst(tasks: Task[]): Task[] {
  const lanes = tasks.filter(({ parent_task_id }) => parent_task_id !== null);
  const others = tasks.filter((task) => !lanes.includes(task));
  return [...lanes.sort((a, b) => b.id - a.id), ...inDependencyOrder(others.reverse()).reverse()];
}

/** Names those that look landed in a listing, and are left. */
async function landedIds({ project, json }: ArchiveOptions): Promise<number[]> {
  const client = connect();
  const project_id = await optionalProjectId(client, project);
  const landed = await client.call("task_list", { query: { project_id, landed: true } });
  const ids = landed.map(({ id }) => id).sort((a, b) => a - b);
  for (const task of await client.call("task_list", { query: { project_id, state: "done" } })) {
    if (!task.landed_sha || ids.includes(task.id)) continue;
    const why = task.available_actions.includes("archive")
      ? `it has changes that ${task.base_branch} lacks`
      : "it is in use";
    warn(`task ${task.id} has landed, but was not archived: ${why}`);
  }
  if (ids.length === 0 && !json) stderr.line("no landed task is left to archive");
  return ids;
}

export const remove = deleteCommand({
  noun: "task",
  summary: "Delete archived tasks, with their transcripts",
  /** Newest first, which puts every lane before the task that it keeps from being deleted. */
  async archivedBefore(client, archived_before) {
    const query = { archived: "true", archived_before, include_children: true } as const;
    return (await client.call("task_list", { query })).map((task) => task.id).sort((a, b) => b - a);
  },
});

export const importTask = {
  summary: "Bring one archived task back from a backup",
  details: "It keeps its id, step runs and transcripts, and stays archived.",
  declare: (command) =>
    command
      .argument("<archive>", "the backup")
      .argument("<task-id>", "the task's id in it", id)
      .option(PROJECT_FLAG, `the project to put it in, if not the one that it had: ${A_PROJECT}`)
      .option(...JSON_FLAG),
  async run(archive: string, task_id: number, options: JsonOption & { project?: string }) {
    const { resolve } = await import("node:path");
    const client = connect();
    const project_id = await optionalProjectId(client, options.project);
    const body = { path: resolve(archive), task_id, project_id };
    const task = await client.call("task_import", { body });
    const ids = task.step_runs_renumbered ? "renumbered" : "kept";
    printResult(
      options,
      task,
      `imported task ${task_id} "${task.title}" into project ${task.project_id}: ` +
        `${plural(task.step_runs, "step run")}, ids ${ids}, transcripts ${
          size(task.transcript_bytes)
        }`,
    );
  },
} satisfies CliCommand;
