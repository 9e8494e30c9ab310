import { Option } from "commander";
import { messageOf } from "../../../base/errors.ts";
import { isRecord } from "../../../base/json.ts";
import { plural } from "../../../base/text.ts";
import { delay } from "../../../base/timer.ts";
import { deliveryText, resultsText } from "../../../chats/delegation/result-text.ts";
import { type Client, DaemonUnreachable } from "../../../client/client.ts";
import { connect } from "../../../client/discovery.ts";
import type { InboxItem } from "../../../contract/chats/delegation.ts";
import type { Output, Query } from "../../../contract/operations.ts";
import { stderr, stdout } from "../../../display/terminal.ts";
import type { CliCommand } from "../../command.ts";
import {
  CALLER_PROJECT_FLAG,
  type CallerOptions,
  callerProjectId,
  coordinator,
} from "../../delegation/caller.ts";
import { JSON_FLAG, printJson, warn, warnIfDisconnected } from "../../output/messages.ts";

const INPUT_MS = 1000;

/** What makes each CLI go on with another turn, instead of stopping. */
const HOOK_REPLIES = {
  claude: (reason: string) => ({ decision: "block", reason }),
  cursor: (followup_message: string) => ({ followup_message }),
};

/**
 * Cursor runs its turn-end hooks, and those it imports from Claude Code, after a turn that failed
 * or that the user stopped too. A report handed over then might never be read.
 */
async function turnWasCutShort(): Promise<boolean> {
  if (Deno.stdin.isTerminal()) return false;
  const input = new Response(Deno.stdin.readable).json().catch(() => undefined);
  const turn: unknown = await Promise.race([input, delay(INPUT_MS)]);
  return isRecord(turn) && (turn.status === "aborted" || turn.status === "error");
}

const WAIT_SECONDS = 1800;
const RECONNECT_MS = 200;

interface Options extends CallerOptions {
  wait?: boolean;
  hook?: keyof typeof HOOK_REPLIES;
  coordinator?: string;
}

export default {
  summary: "Print the reports of your subagents, and take them out of the inbox",
  details: "VINCENT_COORDINATOR names your inbox, where several sessions share a project.",
  declare: (command) =>
    command
      .option("--wait", "block until there is a report, or no subagent has work left")
      .addOption(
        new Option("--hook <agent>", "answer as that agent's turn-end hook, and always exit 0")
          .choices(Object.keys(HOOK_REPLIES)).conflicts("wait"),
      )
      .option("--coordinator <name>", "read another's inbox: chat:ID or session:NAME")
      .option(...CALLER_PROJECT_FLAG)
      .option(...JSON_FLAG),
  async run(options: Options) {
    const client = connect();
    if (options.hook) return await answerHook(client, options, HOOK_REPLIES[options.hook]);
    const query = await inboxQuery(client, options);
    const inbox =
      await (options.wait ? waitForReport(client, query) : client.call("inbox_read", { query }));
    if (options.json) printJson(inbox);
    else printInbox(inbox);
    await acknowledge(client, inbox.items);
  },
} satisfies CliCommand;

async function inboxQuery(client: Client, options: Options): Promise<Query<"inbox_read">> {
  const project_id = await callerProjectId(client, options);
  return {
    project_id,
    coordinator: options.coordinator?.replace(/^(chat:)?c(?=\d+$)/, "chat:") ?? coordinator(),
  };
}

/** Outlasts restarts of the daemon. */
async function waitForReport(client: Client, query: Query<"inbox_read">) {
  let inbox = await client.call("inbox_read", { query });
  let connected = true;
  while (inbox.items.length === 0 && inbox.pending > 0) {
    try {
      const wait = connected ? WAIT_SECONDS : 0;
      inbox = await client.call("inbox_read", { query: { ...query, wait } });
      connected = true;
    } catch (error) {
      if (!(error instanceof DaemonUnreachable)) throw error;
      if (connected) warnIfDisconnected({ kind: "disconnected" });
      connected = false;
    }
    if (inbox.items.length === 0) await delay(RECONNECT_MS);
  }
  return inbox;
}

function printInbox({ items, pending }: Output<"inbox_read">): void {
  if (items.length > 0) stdout.lines(resultsText(items).split("\n"));
  const rest = pending > 0 ? `${plural(pending, "turn")} still pending` : "nothing is pending";
  stderr.line(`${items.length > 0 ? plural(items.length, "report") : "no reports"}; ${rest}`);
}

/** Only after printing: a failure here repeats a report, where the other order could lose one. */
async function acknowledge(client: Client, items: InboxItem[]): Promise<void> {
  if (items.length === 0) return;
  await client.call("inbox_ack", { body: { ids: items.map(({ id }) => id) } })
    .catch((error) => warn(`these reports may be delivered again: ${messageOf(error)}`));
}

/** The hook runs after every turn in every directory, so it has nothing to say of any trouble. */
async function answerHook(client: Client, options: Options, reply: (text: string) => object) {
  // The daemon delivers to its own chats, and counts those turns against a limit.
  if (Deno.env.get("VINCENT_CHAT_ID")) return;
  const inbox = await inboxQuery(client, options)
    .then((query) => client.call("inbox_read", { query })).catch(() => undefined);
  if (!inbox?.items.length || await turnWasCutShort()) return;
  stdout.write(`${JSON.stringify(reply(deliveryText(inbox.items)))}\n`);
  await acknowledge(client, inbox.items);
}
