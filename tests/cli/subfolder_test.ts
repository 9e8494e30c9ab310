import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { writeFile } from "../kit/installation.ts";
import { output, refusal } from "./expect.ts";

const LINE = "This was asked from the folder `packages/my api` of the repository.";

Deno.test("an agent is told the subfolder that it was asked from", async (t) => {
  await using app = await startApp({ files: { "packages/my api/a.txt": "a\n" } });
  const cwd = `${app.repo}/packages/my api`;
  const lastPrompt = () => app.agentCalls().at(-1).prompt;
  const add = async (more, cwd) =>
    (await app.json(["task", "add", "--title", "Fix", "--paused", ...more], { cwd })).description;

  await t.step("by do", async () => {
    const task = await app.json(["do", "Fix it\n\nIt breaks."], { cwd });
    assert.deepEqual([task.title, task.description], ["Fix it", `It breaks.\n\n${LINE}`]);
    assert.ok(lastPrompt().includes(LINE));
  });

  await t.step("by task add, unless the project is named", async () => {
    assert.equal(await add([], cwd), LINE);
    assert.equal(await add(["--description", "Why\n"], cwd), `Why\n\n${LINE}`);
    assert.equal(await add(["--project", "."], cwd), "");
    assert.equal(await add([], app.repo), "");
    assert.equal(await add([], `${app.repo}/.git/hooks`), "");
  });

  await t.step("by a chat's first message, and a subagent's job", async () => {
    await output(app, ["chat", "start", "Look", "--message", "What is here?"], { cwd });
    assert.ok(lastPrompt().includes(`What is here?\n\n${LINE}`));
    await output(app, ["run", "claude", "--title", "Tidy", "--", "Tidy up"], { cwd });
    await output(app, ["inbox", "--wait"], { cwd });
    assert.ok(lastPrompt().includes(`Tidy up\n\n${LINE}`));
  });

  await t.step("in a worktree, whose own branch and changes do warns of", async () => {
    app.git(["worktree", "add", "-qb", "mine", `${app.scratch}/mine`]);
    const cwd = `${app.scratch}/mine/packages/my api`;
    writeFile(`${cwd}/a.txt`, "edited\n");
    const { stdout, stderr } = await app.cli(["do", "Fix it", "--json"], { cwd });
    assert.equal(JSON.parse(stdout).description, LINE);
    assert.match(stderr, /you are on mine.*\n.*without your local changes/);
  });
});

Deno.test("in a subfolder of an unknown repository, the hint names its top", async () => {
  await using app = await startApp();
  const top = app.makeRepo("other", { "sub/a.txt": "a\n" });
  const said = await refusal(app, ["task", "add", "--title", "Fix"], { cwd: `${top}/sub` });
  assert.ok(said.endsWith(`vincent project add '${top}'\n`), said);
});
