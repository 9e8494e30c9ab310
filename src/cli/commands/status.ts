import { invalid } from "../../base/errors.ts";
import { connect } from "../../client/discovery.ts";
import type { CliCommand } from "../command.ts";
import { JSON_FLAG, type JsonOption, printResult } from "../output/messages.ts";

export default {
  summary: "From inside a step, say what it is doing",
  // The message is optional only so that someone who wants an overview is told where to get one.
  declare: (command) =>
    command.argument("[message]", 'one line; "" clears it').option(...JSON_FLAG),
  async run(text: string | undefined, options: JsonOption) {
    const id = Number(stepVariable("VINCENT_TASK_ID"));
    const step_id = stepVariable("VINCENT_STEP_ID");
    if (!Number.isInteger(id)) throw invalid("VINCENT_TASK_ID is not a task's id");
    if (text === undefined) throw invalid('give the status, as in: vincent status "testing"');
    const body = { message: text };
    const { message } = await connect().call("step_status", { id, step_id, body });
    printResult(options, { task_id: id, step_id, message });
  },
} satisfies CliCommand;

function stepVariable(name: string): string {
  const value = Deno.env.get(name);
  if (value) return value;
  throw invalid(`${name} is not set: this command is for a running step`, {
    hint: "To see how things stand, try: vincent task ls, or vincent daemon status",
  });
}
