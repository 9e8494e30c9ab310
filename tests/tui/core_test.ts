import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { command, gate, release, waitFor } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";
import { until } from "../kit/wait.ts";

Deno.test("the terminal UI", async (t) => {
  await using app = await startApp();

  await t.step("warns of full-auto until that is accepted, and then never again", async () => {
    for (const key of ["n", "esc", "y"]) {
      await using tui = await openTui(app, { firstRun: true });
      await tui.shows("Agents run full-auto");
      tui.press("ctrl+p", key);
      await tui.shows(key === "y" ? "No tasks yet" : "Not opened");
      if (key !== "y") await tui.ended;
    }
    await using tui = await openTui(app, { firstRun: true });
    await tui.shows("No tasks yet");
    assert.doesNotMatch(tui.written, /full-auto/);
  });

  await t.step("lets no control sequence act, from a title or from output", async () => {
    const hostile = "\x1b]2;owned\x07\x1b[2J\x1b[?1049h\x9b5m";
    const steps = [
      command("print", `printf 'a\\033]2;owned\\007\\033[?1049h\\033]52;c;eA==\\007b\\n'`),
    ];
    await (await app.addTask({ title: `Hi${hostile}`, description: hostile, steps })).reaches(
      "done",
    );
    await using tui = await openTui(app);
    tui.terminal.onTitleChange((title) => assert.fail(`the title became ${title}`));
    await tui.shows("Hi␛]2;owned␇␛[2J");
    tui.press("enter", ">", "enter");
    await tui.shows(/a␛\]2;owned␇␛\[\?1049h␛\]52;c;eA==␇b.*outcome:/s);
    for (const start of ["\x1b]", "\x1b[2J", "\x1b[?1049", "\x9b", "\x07"]) {
      assert.ok(!tui.written.includes(start), JSON.stringify(start));
    }
  });

  await t.step("writes no style without colour, and takes a paste for no command", async () => {
    await using tui = await openTui(app, { coloured: false });
    tui.type("\x1b[200~Ayq\x1b[201~/\x1b[200~two\rlines\x1b[201~");
    await tui.shows("? Filter two lines");
    assert.equal((await app.task(1).get()).state, "done");
    assert.doesNotMatch(tui.written.replaceAll("\x1b", "ESC"), /ESC\[[\d;]*m/);
    const { cursorX, cursorY, baseY } = tui.terminal.buffer.active;
    assert.deepEqual([tui.lines()[baseY + cursorY], cursorX], ["? Filter two lines", 18]);
  });

  await t.step("asks the daemon nothing while nothing happens", async () => {
    await using tui = await openTui(app);
    tui.press("enter", "6");
    await tui.shows("AGENT");
    const screens = [...tui.ui.views];
    tui.press("1", "enter");
    await tui.shows(/\[Steps\].*keys$/s);
    assert.deepEqual([...screens, ...tui.ui.views].filter((view) => view.everyMs), []);
    tui.press("esc");
    const [, age] = /done, .* (\d+s) /.exec(await tui.shows(/enter open .*keys$/));
    const requests = () => app.log().match(/path=\/v1\/config /g).length;
    const before = requests();
    await tui.hides(` ${age}  Hi`);
    assert.equal(requests(), before);
  });

  await t.step("keeps the cursor's row and what is out of sight in a short window", async () => {
    await using tui = await openTui(app, { rows: 8 });
    await tui.shows(/slots.*\nrepo › .*\n❯ +1 +done/);
    tui.press("enter");
    await tui.shows(/\[Steps\].*\n❯ ✓ print/);
  });

  await t.step("takes up new bindings while open, in the footer, in ? and in :", async () => {
    await using tui = await openTui(app);
    await tui.shows("A archive");
    await app.ok("PATCH", "/v1/config", {
      tui: { keys: { archive: "f2" }, board: { group_by: [] } },
    });
    await tui.shows("f2 archive");
    tui.press("A", "?");
    await tui.shows(/Keys\n.*f2 {2}Archive/s);
    tui.type(":archive");
    await tui.shows(/❯ Archive +f2/);
    tui.press("esc", "f2");
    assert.doesNotMatch(await tui.shows("? Archive task 1"), /repo › /);
  });

  await t.step(
    "says that the daemon is lost, and misses nothing of what it does next",
    async () => {
      const steps = [
        command("first", `echo before; ${waitFor("go")}; echo after`),
        command("last", "echo end"),
      ];
      const task = await app.addTask({ title: "Long", steps });
      await task.runs("first");
      await using tui = await openTui(app, { rows: 50 });
      tui.press("enter");
      await tui.shows("\n  before");
      await app.crash();
      await tui.shows("Lost the daemon");
      tui.press("p");
      await tui.shows(/✗ .*daemon/);
      release(app, "go");
      await app.start();
      await app.addTask({ title: "Meanwhile", paused: true });
      const text = await tui.shows("task 2  Long  done");
      assert.match(text, /– first .* interrupted\n/);
      assert.doesNotMatch(text, /interrupted · interrupted/);
      assert.deepEqual(
        text.match(/^ {2}(before|after|end|– interrupted)/gm).map((line) => line.trim()),
        [
          "before",
          "– interrupted",
          "before",
          "after",
          "end",
        ],
      );
      tui.press("esc");
      assert.doesNotMatch(await tui.shows(/3 +paused .*Meanwhile\n.*2 +done/s), /Lost the daemon/);
    },
  );

  await t.step("drops a question when the user goes elsewhere from within it", async () => {
    await using tui = await openTui(app);
    tui.press("c");
    await tui.shows("? Cancel task 3");
    tui.press("ctrl+p");
    tui.type("Go to projects\r");
    assert.doesNotMatch(await tui.shows("enter edit"), /Cancel task/);
  });

  await t.step("leaves the board in the scrollback, and every mode as it was", async () => {
    await using tui = await openTui(app);
    tui.press("M");
    await tui.shows("The wheel moves the cursor");
    tui.type("\x1b[<65;1;1M");
    await tui.shows(/❯ +2 +done/);
    tui.press("ctrl+c");
    await tui.ended;
    assert.doesNotMatch(await tui.hides("? keys"), /❯/);
    assert.match(tui.text(), /Meanwhile/);
    const { bracketedPasteMode, mouseTrackingMode, wraparoundMode } = tui.terminal.modes;
    assert.deepEqual([bracketedPasteMode, mouseTrackingMode, wraparoundMode], [
      false,
      "none",
      true,
    ]);
  });
});

Deno.test("a key that follows esc waits until the uncovered view is up to date", async () => {
  await using app = await startApp();
  const steps = [gate("review")];
  const [below, above] = [await app.addTask({ steps }), await app.addTask({ steps })];
  await below.reaches("awaiting_gate");
  await using tui = await openTui(app);
  await tui.shows("needs review");
  await tui.ui.openTask(below.id);
  await tui.ui.openTask(above.id);
  await below.act("approve");
  await below.reaches("done");
  tui.press("esc", "A");
  await tui.shows(`? Archive task ${below.id}`);

  // Once the second key has acted, no command is at work.
  tui.press("n", "M");
  await tui.shows("The wheel moves the cursor");
  await tui.ui.openTask(above.id);
  Deno.kill(app.daemon.pid, "SIGSTOP");
  using _thaw = { [Symbol.dispose]: () => Deno.kill(app.daemon.pid, "SIGCONT") };
  let hasEnded = false;
  tui.ended.then(() => hasEnded = true);
  tui.press("esc", "esc", "q");
  await until("the UI to quit without the daemon", () => hasEnded);
});
