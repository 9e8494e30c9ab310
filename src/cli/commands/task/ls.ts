import { Option } from "commander";
import { connect } from "../../../client/discovery.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { inStateColour } from "../../../display/format.ts";
import { stateWords } from "../../../display/states.ts";
import { printTable } from "../../../display/table.ts";
import { afterDone } from "../../../display/task/checked.ts";
import { position } from "../../../display/task/facts.ts";
import { colourState, landingWord } from "../../../display/task/landing.ts";
import { TASK_STATES, type TaskState } from "../../../task/states.ts";
import type { CliCommand } from "../../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../../input/project.ts";
import { count, id } from "../../input/values.ts";
import { advise, JSON_FLAG, type JsonOption, printJson } from "../../output/messages.ts";

interface Options extends JsonOption {
  project?: string;
  state?: TaskState;
  archived?: boolean;
  limit?: number;
  parent?: number;
  includeChildren?: boolean;
}

export default {
  summary: "List tasks, newest first",
  declare: (command) =>
    command
      .option(PROJECT_FLAG, `only this project's: ${A_PROJECT}`)
      .addOption(new Option("--state <state>", "only those in this state").choices(TASK_STATES))
      .option("--archived", "archived tasks too")
      .option("--limit <n>", "at most this many", count)
      .option("--parent <id>", "only the lanes of this task", id)
      .option("--include-children", "lanes too")
      .option(...JSON_FLAG),
  async run(options: Options) {
    const client = connect();
    const tasks = await client.call("task_list", {
      query: {
        project_id: await optionalProjectId(client, options.project),
        state: options.state,
        archived: options.archived ? "all" : undefined,
        limit: options.limit,
        parent_id: options.parent,
        include_children: options.includeChildren,
      },
    });
    if (options.json) return printJson(tasks);
    await printTable(
      ["ID", "STATE", "PROJECT", "WORKFLOW", "STEP", "BRANCH", "TITLE"],
      tasks.map((task) => [
        task.id,
        stateCell(task),
        task.project_name,
        task.workflow,
        position(task),
        task.branch_name,
        task.title,
      ]),
    );
    if (tasks.length === 0) advise(options, 'Start one with: vincent do "what you want done"');
  },
} satisfies CliCommand;

function stateCell(task: Task) {
  const word = landingWord(task);
  const state = stateWords(task.state) + (word ? ` (${word})` : "");
  return [inStateColour(colourState(task), state), afterDone(task)];
}
