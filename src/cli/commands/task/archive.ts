import { connect } from "../../../client/discovery.ts";
import { size } from "../../../display/format.ts";
import { branchLines } from "../../../display/task/facts.ts";
import type { CliCommand } from "../../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../../input/project.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { id } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption, printResult } from "../../output/messages.ts";
import { deleteCommand, suggestForce } from "../../shared/removal.ts";
import { printTask, stateLine } from "../../task/report.ts";

export const archive = {
  summary: "Remove a finished task's worktree",
  details: "Its record and transcripts stay, and so does its branch if that holds a commit.",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .option("--force", "discard changes that are not committed")
      .option(...JSON_FLAG),
  async run(id: number, options: JsonOption & { force?: boolean }) {
    const task = await connect().call("task_archive", { id, body: { force: options.force } })
      .catch(suggestForce("task", id));
    printTask(options, task, stateLine(task), ...branchLines(task.branch));
  },
} satisfies CliCommand;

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
        `${task.step_runs} step run(s), ids ${ids}, transcripts ${size(task.transcript_bytes)}`,
    );
  },
} satisfies CliCommand;
