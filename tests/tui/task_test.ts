import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { agent, command, gate, release, waitFor } from "../kit/steps.ts";
import { openTui, WIDTHS } from "../kit/tui.ts";

const files = { "login.js": "function login(user) {\n  return user.name;\n}\n" };
const turns = [
  { when: "Why so?", run: "echo '// revised' >> login.js" },
  { run: "sed -i.bak 's/user.name/user?.name/' login.js && rm login.js.bak", say: "Corrected it." },
];

async function openTask(app, id, options) {
  const tui = await openTui(app, options);
  tui.choose("Open a task by its id");
  tui.type(`${id}\r`);
  return tui;
}

Deno.test("the Task view", async (t) => {
  await using app = await startApp({ files, agent: turns });
  const fix = await app.addTask({ steps: [agent("fix", "Fix it"), gate("look")] });
  const run = "echo one; echo 'FAIL: two'; exit 3";
  const steps = [command("test", run, { max_retries: 1 }), command("ship", "true")];
  const broken = await app.addTask({ title: "Broken", steps });
  await Promise.all([fix.reaches("awaiting_gate"), broken.blocks("nonzero_exit")]);

  for (const columns of WIDTHS) {
    await t.step(`shows attempts, a failure's summary and what is next in ${columns}`, async () => {
      await using tui = await openTask(app, broken.id, { columns });
      const text = await tui.shows(
        new RegExp([
          "task 2  Broken  blocked",
          "repo · flow-2 · step 1/2 test\\s+vincent/2-broken from main @ [\\da-f]{7}",
          "the command failed: [^]*",
          "\\[Steps\\]  Diff   Pull request",
          "  ✗ test  .* the command failed \\(exit 3\\)",
          "    │ FAIL: two",
          "❯ ✗ test  try 2 .* the command failed \\(exit 3\\)",
          "    │ one",
          "    │ FAIL: two",
          "  ○ next: ship",
          "",
          "r retry  R repair  tab diff  .*esc back  : more  \\? keys$",
        ].join("\n")),
      );
      assert.match(
        text,
        /● test {2}attempt 2\n {2}\$ echo one.*\n {2}one\n {2}FAIL: two\n {2}✗ failed/,
      );
      tui.press("up", "enter");
      await tui.shows(/attempt 1, failed.*exit code +3/s);
    });

    await t.step(`shows the diff folded, then by line, in ${columns}`, async () => {
      await using tui = await openTask(app, fix.id, { columns });
      tui.press("tab");
      await tui.shows(" Steps  [Diff]  Pull request\n❯ ▸ login.js  +1 -1\n\nenter unfold");
      tui.press("enter");
      await tui.shows([
        "❯ ▾ login.js  +1 -1",
        "        @@ -1,3 +1,3 @@",
        "      1   function login(user) {",
        "      2 -   return user.name;",
        "      2 +   return user?.name;",
        "      3   }",
      ].join("\n"));
    });
  }

  await t.step("prints output at three levels, and opens the transcript", async () => {
    await using tui = await openTask(app, fix.id, { editor: 'cp "$1" "$SCRATCH/seen"' });
    const lastPrinted = async (level) => (await tui.shows(level)).split("● fix  claude\n").at(-1);
    assert.match(await lastPrinted("Have a look."), /^ {2}> Bash sed.*Corrected it/s);
    tui.press("+");
    await tui.shows("= done");
    tui.press("+");
    await tui.shows(/● fix {2}claude\n {2}Corrected it\./);
    tui.press("up", "e", "?");
    await tui.shows("Read its transcript in the editor");
    assert.match(
      Deno.readTextFileSync(`${app.scratch}/seen`),
      /> Bash sed.*\nCorrected it\.\n= done/s,
    );
    assert.deepEqual([...Deno.readDirSync(app.env.TMPDIR)], []);
  });

  await t.step("comments on both sides, removes one, and revises", async () => {
    await using tui = await openTask(app, fix.id);
    tui.press("tab", "enter", "down", "down", "down", "t");
    tui.type("A slip\r");
    tui.press("down", "down", "t");
    tui.type("Why so?\r");
    await tui.shows(/2 comments.*2 - .*\n +┃ A slip\n❯ +2 \+ .*\n +┃ Why so\?/s);
    const comments = await app.ok("GET", `${fix.path}/comments`);
    assert.deepEqual(comments.map(({ side, line }) => [side, line]), [["old", 2], ["new", 2]]);
    tui.press("up", "d", "y", "v");
    await tui.shows("? Send 1 comment");
    tui.press("enter");
    await tui.shows(/┃ Why so\? \(sent\).*4 \+ \/\/ revised/s);
    assert.doesNotMatch(app.agentCalls().at(-1).prompt, /A slip/);
    await fix.reaches("awaiting_gate");
  });

  await t.step("an edit that the daemon refuses is there to fix at the next try", async () => {
    const editor = `if grep -q '{{' "$1"; then echo true > "$1"; else echo 'echo {{' > "$1"; fi`;
    await using tui = await openTask(app, broken.id, { editor });
    await tui.shows("r retry");
    tui.press("E");
    await tui.shows("✗ run_override");
    tui.press("E");
    await tui.shows("task 2  Broken  done");
  });

  await t.step("edits a group member's check, and then says that it was edited", async () => {
    const steps = [command("lint", "true", { check: "false # typo", max_retries: 0 })];
    const task = await app.addTask({ steps: [{ id: "all", type: "parallel", steps }] });
    await task.blocks("check_failed");
    const editor = `text=$(sed s/false/true/ "$1"); echo "$text" > "$1"`;
    await using tui = await openTask(app, task.id, { editor });
    await tui.shows("r retry");
    tui.press("E");
    await tui.shows(/The command of "lint"\n❯ The check of "lint" +failed/);
    tui.press("enter");
    await tui.shows(/was edited in a retry\s+new: true # typo\s+old: false # typo/);
    await task.reaches("done");
  });

  await t.step("follows up, and lands with a choice of how", async () => {
    await using tui = await openTask(app, broken.id);
    tui.type("FCommand\recho more > more.txt\r");
    await tui.shows(/\$ echo more.*✓ succeeded.*L land/s);
    tui.choose("Land, choosing");
    tui.type("\rCorrect it at last\r\ry");
    await tui.shows("Landed on main as");
    assert.equal(app.git(["log", "-1", "--format=%s"]), "Correct it at last");
  });

  await t.step("skips to the end of a flood, and says so", async () => {
    const flood = command("flood", `echo ready; ${waitFor("flood")}; seq 200000`);
    const task = await app.addTask({ steps: [flood] });
    await using tui = await openTask(app, task.id);
    await tui.shows("  ready");
    release(app, "flood");
    await tui.shows(/skipping to the newest output.*\n {2}200000\n {2}✓ succeeded/s);
  });
});
