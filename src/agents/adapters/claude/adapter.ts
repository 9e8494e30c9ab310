import { CAPABILITIES } from "../../../workflow/catalog.ts";
import type { Adapter, Offer, Program, Turn } from "../../adapter.ts";
import { parseObject } from "../../stream/json.ts";
import { byVersionFlag, flag, isTrusted, outputOf } from "../common.ts";
import { claudeGuardArgs } from "../guard.ts";
import { MCP_SERVER, MCP_TOKEN } from "../mcp.ts";
import { converse } from "./dialogue.ts";
import { ClaudeReader } from "./reader.ts";

const FULL_AUTO = ["--dangerously-skip-permissions"];

// The mode is named because a user's settings could otherwise lift the restriction, and
// `Edit(./**)` stands for every writing tool because a bare `Write` reaches outside the worktree.
const RESTRICTED = [
  "--permission-mode",
  "default",
  "--allowedTools",
  "Read,Glob,Grep,Edit(./**),Bash(git:*),mcp__vincent__*",
];

const TWO_WAY = ["--input-format", "stream-json", "--permission-prompt-tool", "stdio"];

export const claude: Adapter = {
  name: "claude",
  ...CAPABILITIES.claude,
  loginHint: "Run `claude auth login`, or give the daemon a working ANTHROPIC_API_KEY",
  mcp: {},
  probes: { identify: byVersionFlag(["2.1.358", "2.1.221"]), catalog, loggedIn },
  args: (turn) => [
    ...["-p", "--output-format", "stream-json", "--verbose"],
    // Without these, a message's token counts are those from before the model wrote it.
    "--include-partial-messages",
    ...turn.restricted ? RESTRICTED : FULL_AUTO,
    ...turn.input === "supported" ? TWO_WAY : [],
    ...mcpArgs(turn),
    ...claudeGuardArgs(turn.guard),
    ...flag("--max-budget-usd", turn.budgetUsd?.toString()),
    ...flag("--model", turn.model),
    ...flag("--effort", turn.effort),
    ...flag("--resume", turn.resume),
  ],
  interactive: (command, session) => [...command, "--resume", session],
  sessionFile: (session, env) => ({
    folder: env.CLAUDE_CONFIG_DIR || ".claude",
    name: `projects/*/${session}.jsonl`,
    aside: /^\{"type":"queue-operation"/,
  }),
  reader: (turn) => new ClaudeReader(turn),
  converse,
};

function mcpArgs(turn: Turn): string[] {
  // The CLI expands the variable itself.
  const headers = { Authorization: `Bearer \${${MCP_TOKEN}}` };
  const mcpServers = turn.mcp && { [MCP_SERVER]: { type: "http", url: turn.mcp.url, headers } };
  return [
    ...isTrusted(turn) || turn.mcpIsManaged ? [] : ["--strict-mcp-config"],
    ...flag("--mcp-config", mcpServers && JSON.stringify({ mcpServers })),
  ];
}

async function catalog(program: Program): Promise<Offer> {
  const help = await outputOf(program, ["--help"]);
  const quoted = optionHelp(help, "--model").matchAll(/'([\w.[\]-]+)'/g);
  const list = optionHelp(help, "--effort").match(/\((?:choices:)?([^()]*,[^()]*)\)/)?.[1] ?? "";
  return {
    models: [...quoted].map((match) => match[1]!),
    efforts: list.split(",").map((item) => item.replace(/["\s]/g, ""))
      .filter((item) => /^\w+$/.test(item)),
  };
}

/** An option's line in the help, with the more deeply indented lines that continue it. */
function optionHelp(help: string, option: string): string {
  return help.match(new RegExp(`^ {1,6}(?:-\\w, )?${option} .*(?:\\r?\\n {7,}.*)*`, "m"))?.[0] ??
    "";
}

async function loggedIn(program: Program): Promise<boolean | undefined> {
  // A build without the command would take its name for a prompt, and spend money on it.
  if (!/^ {1,6}auth\b/m.test(await outputOf(program, ["--help"]))) return undefined;
  const { stdout, output } = await program.run(["auth", "status"]);
  const answer = parseObject(stdout).loggedIn ?? parseObject(output).loggedIn;
  return typeof answer === "boolean" ? answer : undefined;
}
