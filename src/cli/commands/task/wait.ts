import { connect } from "../../../client/discovery.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { stateInSentence } from "../../../display/format.ts";
import { afterDone } from "../../../display/task/checked.ts";
import type { Text } from "../../../display/text.ts";
import { type CliCommand, EXIT } from "../../command.ts";
import { duration, each, id } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption, printError, printResult } from "../../output/messages.ts";
import { detailJson } from "../../task/report.ts";
import { exitCode, isAtRest } from "../../task/standing.ts";
import { waitFor } from "../../task/wait.ts";

export default {
  summary: "Wait until tasks have finished or need a person",
  details: "Exits 0 if all are done, 3 if any needs a person, 4 if any was aborted, 5 on timeout.",
  declare: (command) =>
    command
      .argument("<id...>", "the tasks", each(id))
      .option("--timeout <duration>", "give up after this long, such as 30m", duration)
      .option(...JSON_FLAG),
  async run(ids: number[], options: JsonOption & { timeout?: number }) {
    const tasks = await waitFor(connect(), [...new Set(ids)], options);
    printResult(options, tasks.map(detailJson), ...tasks.map(standingLine));
    if (tasks.every(isAtRest)) return exitCode(tasks);
    printError("timed out waiting");
    return EXIT.timeout;
  },
} satisfies CliCommand;

function standingLine(task: Task): Text {
  return [`task ${task.id} is `, stateInSentence(task), afterDone(task)];
}
