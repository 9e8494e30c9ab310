// Cursor takes MCP servers and permissions only from files.
import { join } from "node:path";
import { textAt } from "../../disk/lookup.ts";
import type { McpFile, Wiring } from "../adapter.ts";
import { type Json, object, parseObject } from "../stream/json.ts";
import { isTrusted } from "./common.ts";
import { MCP_SERVER, MCP_TOKEN, MCP_URL } from "./mcp.ts";

const directory = ".cursor";

const SERVER = {
  url: `\${env:${MCP_URL}}`,
  headers: { Authorization: `Bearer \${env:${MCP_TOKEN}}` },
};

export function cursorFiles(run: Wiring): McpFile[] {
  return [servers(isTrusted(run)), ...run.restricted ? [permissions(run.env)] : []];
}

/** `--approve-mcps` starts every server in the file unasked. */
function servers(keepsOthers: boolean): McpFile {
  const content = (present: string) => {
    const others = keepsOthers ? object(read(present).mcpServers) : {};
    return JSON.stringify({ mcpServers: { ...others, [MCP_SERVER]: SERVER } });
  };
  return { directory, name: "mcp.json", content, prevails: !keepsOthers };
}

/**
 * Without `--force`, each call needs a rule besides its server's approval. A project's lists may
 * take the place of the user's, so those are repeated.
 */
function permissions(env: Record<string, string>): McpFile {
  const folder = env.CURSOR_CONFIG_DIR ||
    (env.XDG_CONFIG_HOME ? join(env.XDG_CONFIG_HOME, "cursor") : join(env.HOME ?? "", directory));
  async function content(present: string) {
    const files = [await textAt(join(folder, "cli-config.json")) ?? "", present].map(read);
    const rules = (list: string) => files.flatMap((file) => object(file.permissions)[list] ?? []);
    const allow = [...rules("allow"), `Mcp(${MCP_SERVER}:*)`];
    return JSON.stringify({ permissions: { allow, deny: rules("deny") } });
  }
  return { directory, name: "cli.json", content };
}

/** Trimming also drops a byte order mark. */
function read(text: string): Json {
  return parseObject(text.trim());
}
