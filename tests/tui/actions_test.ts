import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { writeFile } from "../kit/installation.ts";
import { command, gate, waitFor } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";

Deno.test("task actions", async (t) => {
  const workflows = {
    quick: [command("go", "true")],
    broken: [command("test", "exit 1", { max_retries: 0 })],
  };
  await using app = await startApp({ workflows });
  await using tui = await openTui(app, { rows: 40 });
  async function open(request) {
    const task = await app.addTask(request);
    tui.press("1");
    tui.choose("Open a task by its id");
    tui.type(`${task.id}\r`);
    return task;
  }
  /** Waits for the footer to offer `hint`, and presses its key. */
  async function take(hint, ...more) {
    await tui.shows(new RegExp(`${hint} .*\\? keys$`));
    tui.press(hint[0], ...more);
  }

  await t.step("priority, resume, reject, repair and skip", async () => {
    const task = await open({ paused: true, steps: [gate("look"), command("end", "true")] });
    tui.choose("priority");
    tui.type("\x15-3\r");
    await tui.shows("✓ Task 1 has priority -3");
    await take("p resume");
    await take("x reject", "y");
    await take("R repair");
    tui.type("Tidy up\r");
    await tui.shows(/● __repair.*✓ succeeded.*blocked/s);
    assert.match(app.agentCalls()[0].prompt, /Tidy up/);
    tui.press("s", "y");
    await tui.shows("task 1  Fix login  done");
    assert.equal((await task.history()).at(-1), "end succeeded");

    tui.choose("Send its agent a file");
    tui.type(`${writeFile(`${app.scratch}/trace.log`, "boom")}\rRead this\r`);
    assert.match((await app.agentCall(2)).prompt, /trace\.log/);
    await task.reaches("done");
  });

  await t.step("opening a lane, and a retry without it", async () => {
    const lanes = [{ id: "api", workflow: "broken" }, { id: "docs", workflow: "quick" }];
    await open({ title: "Split", steps: [{ id: "fan", type: "fan_out", lanes }] });
    await tui.shows(/2 lanes: .*1 blocked.*1 done/);
    tui.type("lapi\r");
    await tui.shows("lane api of task 2");
    tui.press("c", "y", "esc");
    await tui.shows("task 2  Split  blocked");
    tui.choose("without some lanes");
    tui.press("tab", "enter");
    await tui.shows("task 2  Split  done");
  });

  await t.step("a landing that is given up, and one that conflicts", async () => {
    app.commit({ ".vincent/project.yaml": JSON.stringify({ check: waitFor("never") }) });
    await open({ title: "Clash", steps: [command("write", "echo mine > README.md")] });
    await tui.shows("Clash  done");
    await take("L land", "y");
    await tui.shows("Landing on main: checking the merged result");
    await take("c give up", "y");
    app.commit({ "README.md": "theirs\n" });
    await take("L land", "y");
    await tui.shows(/Clash {2}not landed, unchecked\n.*\nthe merge has conflicts: .*README\.md/s);
    tui.press("L", "y");
    await tui.shows("Let an agent resolve that?");
  });

  await t.step(
    "esc in a later question calls the landing off, and ! leads back to it",
    async () => {
      tui.press("esc", "1", "!", "!");
      await tui.shows(/Clash {2}not landed, unchecked\n[^─]*Nothing else needs you/);
      assert.equal(app.log().match(/POST path=\S+\/land /g).length, 2);
    },
  );

  await t.step("no chat is offered without a worktree to have it in", async () => {
    const task = await open({ title: "Unborn", paused: true });
    await take("c cancel", "y");
    await task.reaches("aborted");
    assert.doesNotMatch(await tui.shows(/F follow up .*keys$/), /T chat.*$/);
  });
});
