import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { command, gate } from "../../kit/steps.ts";
import { openTui } from "../../kit/tui.ts";

const workflows = {
  broken: "name: broken\nsteps:\n  - { id: a, type: command, run: 'true', timeuot: 1m }\n",
  checked: {
    description: "Tests, then asks.",
    steps: [command("test", "make test"), gate("look")],
  },
};

const SCREENS = {
  60: [
    "  NAME              SCOPE    STATUS   STEPS",
    "  adhoc             builtin  ok           1",
    "❯ broken            global   invalid",
    "  checked           global   ok           2",
  ],
  140: [
    "❯ broken            global   invalid",
    "  checked           global   ok           2  Tests, then asks.",
  ],
};

Deno.test("the Workflows view", async (t) => {
  await using app = await startApp({ workflows });
  const entry = async (name) =>
    (await app.ok("GET", "/v1/workflows?project_id=1")).workflows.find((it) => it.name === name);

  for (const [columns, lines] of Object.entries(SCREENS)) {
    await t.step(`shows findings and a graph in ${columns} columns, without colour`, async () => {
      await using tui = await openTui(app, { columns: Number(columns), coloured: false });
      tui.press("3", "down");
      await tui.shows(lines.join("\n"));
      await tui.shows('error: line 3: steps[0].timeuot: unknown key "timeuot"');
      tui.press("down", "enter");
      await tui.shows(/○ test {2}command\n│ \$ make test\n│\n. look {2}manual.*■ done/s);
    });
  }

  await t.step("edits a file, and says whether it is valid now", async () => {
    const editor =
      `sed -e s/timeuo/timeou/ -e s/1m/1x/ -e t -e s/1x/2m/ "$1" > "$1~"; mv "$1~" "$1"`;
    await using tui = await openTui(app, { editor });
    tui.press("3", "down", "e");
    await tui.shows("Saved with 1 error, so it cannot run");
    tui.press("e");
    await tui.shows(/❯ broken +global +ok.*✓ broken is valid/s);
  });

  await t.step("shows a missing include, and that a last good version runs", async () => {
    app.writeWorkflow("wanting", [{ id: "in", type: "include", workflow: "absent" }]);
    await using tui = await openTui(app, { editor: 'echo "oops: 1" >> "$1"' });
    tui.press("3", "end");
    await tui.shows(/❯ wanting +global +cannot run.*"wanting": workflow "absent" not\s+found/s);
    tui.press("home", "down", "e");
    await tui.shows("Saved with 1 error, so its last good version runs");
    await tui.shows("Its last good version still runs, until the daemon restarts.");
  });

  await t.step("creates one in the project, and copies a built-in to edit it", async () => {
    await using tui = await openTui(app, { editor: 'echo "# mine" >> "$1"' });
    tui.type("3afresh\r\r");
    await tui.shows(/❯ fresh +project +ok/);
    const { file } = await entry("fresh");
    assert.equal(file, `${app.repo}/.vincent/workflows/fresh.yaml`);
    assert.match(Deno.readTextFileSync(file), /# mine\n$/);

    tui.press("home");
    tui.type("e\rGlobal\r");
    await tui.shows("✓ adhoc is valid");
    assert.equal((await entry("adhoc")).scope, "global");

    tui.press("D", "y");
    await tui.shows("✓ Deleted adhoc");
    assert.equal((await entry("adhoc")).scope, "builtin");

    tui.type("sNone\r");
    await tui.hides("fresh ");
    await tui.shows("Workflows  built-in and global");
  });
});
