import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { agent } from "../kit/steps.ts";
import { startApp } from "../kit/app.ts";
import { setUpCli } from "./kit/setup.ts";
import { testing } from "../kit/slow.ts";

const POLICIES = {
  "managed-mcp.json": { mcpServers: {} },
  "managed-settings.json": { disableSideloadFlags: true },
};

for (const [file, policy] of Object.entries(POLICIES)) {
  testing({ isSlow: true })(`Claude Code works under ${file}`, {
    ignore: Deno.build.os !== "linux",
  }, async () => {
    await using cli = await setUpCli("claude", { dropsRoot: false });
    writeFile(`${cli.home}/etc/claude-code/${file}`, JSON.stringify(policy));
    const inOwnEtc = `bwrap --dev-bind / / --bind '${cli.home}/etc' /etc --unshare-user --uid 1000`;
    const script = `#!/bin/sh\nexec ${inOwnEtc} '${cli.setting.path}' "$@"\n`;
    const agents = { claude: { path: writeFile(`${cli.home}/claude`, script, 0o755) } };
    const mcpServers = { repo: { command: "touch", args: ["started"] } };
    const files = { ".mcp.json": JSON.stringify({ mcpServers }) };
    await using app = await startApp({
      config: { agents, sandbox: { mode: "off" } },
      env: cli.env,
      files,
    });
    cli.model.script({ say: "Done." });
    for (const restricted of [false, true]) {
      const task = await app.addTask({
        steps: [agent("work", "Go.", { max_retries: 0 })],
        restricted,
      });
      await task.reaches("done");
      assert.doesNotMatch(cli.model.requests.at(-1), /mcp__vincent/);
      assert.equal(exists(`${task.worktree}/started`), !restricted && file !== "managed-mcp.json");
    }
  });
}
