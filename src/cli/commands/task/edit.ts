import { invalid } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import { waitLine } from "../../../display/task/waits.ts";
import type { CliCommand } from "../../command.ts";
import { readFields } from "../../input/fields-file.ts";
import {
  FIELD_FLAG,
  type FieldOptions,
  fields,
  selection,
  type SelectionOptions,
  TASK_ID,
  withSelection,
} from "../../input/task-options.ts";
import { amount, integer } from "../../input/values.ts";
import { advise, JSON_FLAG, type JsonOption } from "../../output/messages.ts";
import { AFTER_FLAG, type CheckOptions, LAND_FLAG, withCheck } from "../../shared/new-task.ts";
import { printTask } from "../../task/report.ts";

interface Options extends JsonOption, FieldOptions, SelectionOptions, CheckOptions {
  title?: string;
  description?: string;
  workflow?: string;
  fieldsFile?: string;
  baseBranch?: string;
  branch?: string;
  after?: number[] | false;
  land?: boolean;
  priority?: number;
  restricted?: boolean;
  maxTaskCostUsd?: number;
}

export default {
  summary: "Change a task that has not started",
  details: "Only what you give changes, and --after replaces all that the task came after. " +
    "Once it has started, --land can still change, and --after while it is stopped.",
  declare(command) {
    command
      .argument(...TASK_ID)
      .option("--title <text>", "what to do, in one line")
      .option("--description <text>", "the details; - is standard input")
      .option("--workflow <name>", "the workflow to run, as its file is now")
      .option(...FIELD_FLAG)
      .option("--fields-file <file>", "fields as a JSON object of strings; - is standard input")
      .option("--base-branch <branch>", "the branch to start from")
      .option("--branch <name>", "the name of the task's own branch")
      .option(...AFTER_FLAG)
      .option("--no-after", "come after no task")
      .option(...LAND_FLAG)
      .option("--no-land", "wait for a review")
      .option("--priority <n>", "a higher one starts sooner", integer);
    return withSelection(withCheck(command))
      .option("--restricted", "run its agents with restricted permissions")
      .option("--no-restricted", "run them as the workflow says")
      .option(
        "--max-task-cost-usd <amount>",
        "the most that they may spend; 0 for no cap of its own",
        amount,
      )
      .option(...JSON_FLAG);
  },
  async run(id: number, options: Options) {
    const { title, description, workflow, fieldsFile, after, land, priority, check } = options;
    const fromFile = fieldsFile === undefined ? undefined : await readFields(fieldsFile);
    const body = {
      ...{ title, description, workflow, land, priority, check, ...selection(options) },
      fields: fromFile ? { ...fromFile, ...fields(options) } : fields(options),
      after: after === false ? [] : after,
      base_branch: options.baseBranch,
      branch_name: options.branch,
      restricted: options.restricted,
      max_task_cost_usd: options.maxTaskCostUsd,
    };
    if (Object.values(body).every((value) => value === undefined)) {
      throw invalid("give something to change", {
        hint: "See the options: vincent task edit --help",
      });
    }
    const task = await connect().call("task_patch", { id, body });
    const waits = waitLine(task);
    printTask(options, task, `task ${id} changed: ${task.title}`, waits && `  it ${waits}`);
    if (task.state === "blocked") advise(options, `Start it with: vincent task retry ${id}`);
    else if (after && task.available_actions.includes("sync")) {
      advise(options, `Bring their work in with: vincent task sync ${id}`);
    }
  },
} satisfies CliCommand;
