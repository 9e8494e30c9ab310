import assert from "node:assert/strict";
import { startChat } from "../../kit/chat.ts";
import { exists } from "../../kit/files.ts";
import { startGitHubApp } from "../../kit/github.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent } from "../../kit/steps.ts";
import { failsToLand, lands } from "../landing/support.ts";

const COPIED = ["CLAUDE.local.md", "app/AGENTS.md", ".mcp.json", ".claude/rules/style.md"];
const LEFT = ["node_modules/x/AGENTS.md", ".claude/worktrees/old/CLAUDE.local.md", "GEMINI.md"];

/** Prints the tools that the daemon's own token opens. */
const LIST_TOOLS = `const [url, token] = Deno.readTextFileSync(Deno.args[0]).split(" ");
const accept = "application/json, text/event-stream";
const headers = { authorization: "Bearer " + token, accept, "content-type": "application/json" };
const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
console.log(await (await fetch(url + "/mcp", { method: "POST", headers, body })).text());`;

Deno.test("what an agent finds in its worktree", async (t) => {
  const files = {
    ".gitignore": "CLAUDE.local.md\nAGENTS.md\n.mcp.json\n.claude/\nnode_modules/\n",
    "app/main": "",
  };
  const list = `'${Deno.execPath()}' run -A --no-config $SCRATCH/list.js $SCRATCH/server`;
  const turns = [
    "succeed",
    { when: "Unignore.", run: "rm .gitignore && git add -A && git commit -qm All" },
    { when: "Force.", run: "git add -f CLAUDE.local.md && git commit -qm Mine" },
    { when: "List.", run: `${list} > tools` },
  ];
  await using app = await startGitHubApp({ files, agent: turns });
  for (const path of [...COPIED, ...LEFT]) writeFile(`${app.repo}/${path}`, `Of ${path}\n`);
  const finish = async (prompt, request) => {
    const task = await app.addTask({ steps: [agent("work", prompt)], ...request });
    await task.reaches("done");
    return task;
  };
  const found = ({ worktree }) => [...COPIED, ...LEFT].filter((p) => exists(`${worktree}/${p}`));
  const isStrict = () => app.agentCalls().at(-1).args.includes("--strict-mcp-config");

  await t.step(
    "the checkout's ignored instructions and MCP servers, which never land",
    async () => {
      const task = await finish("Unignore.");
      assert.deepEqual([found(task), isStrict()], [COPIED, false]);
      assert.equal(app.git(["diff", "--name-only", "main"], task.worktree), ".gitignore");
      const forced = await finish("Force.");
      await failsToLand(forced, "suspect_files");
      await lands(task);
      assert.equal(app.git(["ls-files"]), "app/main");
    },
  );

  await t.step("neither if it is restricted, or on a fork's branch", async () => {
    assert.deepEqual([found(await finish("Go.", { restricted: true })), isStrict()], [[], true]);
    const github_pull = app.github.openPull({ headRepo: "mallory/widgets" });
    app.git(["push", "-q", "origin", `main:refs/pull/${github_pull}/head`]);
    assert.deepEqual([found(await finish("Go.", { github_pull })), isStrict()], [[], true]);
  });

  await t.step("only its own rights, on a server that its user set up for vincent", async () => {
    writeFile(`${app.scratch}/list.js`, LIST_TOOLS);
    writeFile(`${app.scratch}/server`, `${app.url} ${app.token}`);
    const chat = await startChat(app);
    await chat.send("List.");
    await chat.reaches("idle");
    for (const { worktree } of [chat, await finish("List.")]) {
      const tools = Deno.readTextFileSync(`${worktree}/tools`);
      assert.match(tools, /"name":"task_cancel"/);
      assert.doesNotMatch(tools, /"name":"task_approve"/);
    }
  });
});
