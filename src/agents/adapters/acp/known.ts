// The ACP agents that need no configuration: how each is started, and held back when restricted.
import type { CAPABILITIES } from "../../../workflow/catalog.ts";
import type { Adapter } from "../../adapter.ts";
import { isTrusted } from "../common.ts";
import { MCP_SERVER } from "../mcp.ts";
import { acp, identify } from "./adapter.ts";

interface Known extends Pick<Adapter, "loginHint" | "env"> {
  name: keyof typeof CAPABILITIES;
  /** The argument that makes it speak the protocol. */
  serve: string;
  args?: Adapter["args"];
  /** The flag with which a person opens a session. */
  resume: string;
  tested: string;
}

/** Left alone, OpenCode asks for almost nothing. */
const OPENCODE_ASKS = JSON.stringify({
  edit: "ask",
  bash: "ask",
  webfetch: "ask",
  external_directory: "ask",
});

// The agents trust a folder by its path, and a worktree's is new to them. A restricted run names its
// mode, because a user's settings could otherwise lift the restriction.
const KNOWN: Known[] = [{
  name: "gemini",
  serve: "--acp",
  args: (turn) => turn.restricted ? ["--approval-mode", "default"] : [],
  // With `--skip-trust` it would still leave out the repository's settings.
  env: (turn) => ({ GEMINI_CLI_TRUST_WORKSPACE: String(isTrusted(turn)) }),
  resume: "--resume",
  tested: "0.72.0",
  loginHint: "Start `gemini` and sign in, or give the daemon its API key in GEMINI_API_KEY",
}, {
  name: "opencode",
  serve: "acp",
  env: (turn) => ({
    ...turn.restricted && { OPENCODE_PERMISSION: OPENCODE_ASKS },
    ...!isTrusted(turn) && { OPENCODE_DISABLE_PROJECT_CONFIG: "1" },
  }),
  resume: "--session",
  tested: "1.19.5",
  loginHint: "Run `opencode auth login`, or give the daemon the provider's API key",
}, {
  name: "copilot",
  serve: "--acp",
  // This also has it trust the folder, which no flag does.
  env: (turn) => ({ COPILOT_ALLOW_ALL: String(isTrusted(turn)) }),
  resume: "--resume",
  tested: "1.0.102",
  loginHint: "Run `copilot login`, or give the daemon COPILOT_GITHUB_TOKEN or a provider's API key",
}, {
  name: "qwen",
  serve: "--acp",
  args: (turn) => [
    ...["--approval-mode", turn.restricted ? "default" : "yolo"],
    ...isTrusted(turn) ? [] : ["--allowed-mcp-server-names", MCP_SERVER],
  ],
  // Or its model is first asked before any server has connected.
  env: () => ({ QWEN_CODE_LEGACY_MCP_BLOCKING: "1" }),
  resume: "--resume",
  tested: "0.24.4",
  loginHint: "Start `qwen` and type /auth, or give the daemon the provider's API key",
}];

export const KNOWN_ACP: readonly Adapter[] = KNOWN.map((
  { serve, args, resume, tested, ...own },
) => ({
  ...acp,
  ...own,
  probes: {
    identify: async (program) => ({ ...await identify(program, [serve]), tested: [tested] }),
  },
  args: (turn) => [serve, ...args?.(turn) ?? []],
  interactive: (command, session) => [...command, resume, session],
}));
