import assert from "node:assert/strict";
import { writeFile } from "../kit/installation.ts";
import { agent } from "../kit/steps.ts";
import { startWithCli } from "./kit/setup.ts";

Deno.test("Claude Code has the checkout's servers and instructions, but not its user's rights", async () => {
  await using app = await startWithCli("claude");
  const headers = { Authorization: `Bearer ${app.token}` };
  const server = (name) => ({ [name]: { type: "http", url: `${app.url}/mcp`, headers } });
  app.commit({
    ".gitignore": "CLAUDE.local.md\n",
    ".mcp.json": JSON.stringify({ mcpServers: server("repository") }),
  });
  writeFile(`${app.repo}/CLAUDE.local.md`, "Mind the walrus.\n");
  const projects = { [app.repo]: { mcpServers: server("local") } };
  writeFile(
    `${app.agentHome}/.claude.json`,
    JSON.stringify({ mcpServers: server("user"), projects }),
  );
  // Where the tests are root, it runs as another user, who must see which repository this is.
  Deno.chmodSync(app.root, 0o755);
  app.model.script({ say: "Done." });
  const offered = async (restricted) => {
    await (await app.addTask({ steps: [agent("work", "Go.")], restricted })).reaches("done");
    const toModel = app.model.requests.at(-1);
    assert.doesNotMatch(toModel, /__task_approve/);
    const servers = new Set(toModel.match(/(?<=mcp__)[a-z]+(?=__task_wait)/g));
    return [[...servers].sort().join(), toModel.includes("walrus")];
  };
  assert.deepEqual(await offered(false), ["local,repository,user,vincent", true]);
  assert.deepEqual(await offered(true), ["vincent", false]);
});
