import { VincentError } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import { stdout } from "../../../display/terminal.ts";
import { type CliCommand, POWERS } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { advise, printError } from "../../output/messages.ts";

/** As a shell has it. */
const NOT_FOUND = 127;

export default {
  summary: "Run a command or a shell in a task's worktree, with its steps' environment",
  details: [
    "It runs in the task's container if it has one, and exits with the command's code.",
    "For a shell's syntax: vincent task exec 7 -- sh -c 'npm start -- --port $VINCENT_PORT'",
  ].join("\n"),
  needs: POWERS,
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .argument("[program...]", "a program and its arguments, after -- (default: a shell)"),
  async run(id: number, words: string[]) {
    const { runInForeground } = await import("../../../client/foreground.ts");
    const argv = words.length > 0 ? words : undefined;
    const tty = Deno.stdin.isTerminal() && stdout.isTerminal;
    const entrance = await connect().call("task_exec", { id, body: { argv, tty } });
    if (!argv) advise({}, `A shell in the worktree of task ${id}; leave it with exit`);
    return await runInForeground(entrance).catch((error) => {
      if (!(error instanceof VincentError)) throw error;
      const isScript = /\s/.test(words[0] ?? "");
      printError(error.message, isScript ? "For a shell's syntax, give: -- sh -c '…'" : undefined);
      return NOT_FOUND;
    });
  },
} satisfies CliCommand;
