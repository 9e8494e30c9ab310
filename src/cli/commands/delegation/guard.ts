import { Argument } from "commander";
import { messageOf } from "../../../base/errors.ts";
import { refusal, ROLE_VARIABLE } from "../../../chats/delegation/guard/rules.ts";
import type { CliCommand } from "../../command.ts";
import { stderr, stdout } from "../../../display/terminal.ts";

/** The one exit code by which a hook stops a tool call. */
const BLOCK = 2;

export default {
  summary: "Hook that keeps a subagent from starting agents, and a peer from writing to git",
  hidden: true,
  details: [
    "vincent passes it to each subagent's CLI, which sends it every tool call on standard input.",
    "It refuses when it fails, and objects to nothing outside a subagent.",
  ].join("\n"),
  needs: [],
  declare: (command) =>
    command.addArgument(
      new Argument("[agent]", "whose hook format to speak").choices(["claude", "cursor"])
        .default("claude"),
    ),
  async run(agent: "claude" | "cursor") {
    const reason = await objection();
    // Neither is ever told "allow", which would pass over the user's own permission rules.
    if (agent === "cursor") {
      const denial = { permission: "deny", user_message: reason, agent_message: reason };
      stdout.write(`${JSON.stringify(reason ? denial : {})}\n`);
    } else if (reason) {
      stderr.line(reason);
      return BLOCK;
    }
  },
} satisfies CliCommand;

async function objection(): Promise<string | undefined> {
  const role = Deno.env.get(ROLE_VARIABLE);
  if (!role) return undefined;
  try {
    const call = await new Response(Deno.stdin.readable).json();
    return refusal(role === "peer" ? "peer" : "subagent", call);
  } catch (error) {
    return `vincent guard cannot read this tool call, so it is refused: ${messageOf(error)}`;
  }
}
