import assert from "node:assert/strict";
import { writeFile } from "../kit/installation.ts";
import { testing } from "../kit/slow.ts";
import { assertCleared, passNight } from "./kit/night.ts";
import { openTerminal } from "./kit/terminal.ts";
import { clearInBrowser } from "./web/morning.ts";

// One night serves both UIs: each step after the first begins with `app.morningAgain()`.
testing({ isSlow: true })(
  "ten tasks survive a night with a daemon kill, and are cleared in the morning",
  async (t) => {
    await using app = await passNight();
    await t.step("from the terminal UI, by keyboard alone", () => clearInTerminal(app));
    await t.step("in Chromium", async () => {
      await app.morningAgain();
      await clearInBrowser(app);
    });
  },
);

async function clearInTerminal(app) {
  writeFile(`${app.dataDir}/tui.json`, '{"warned": true}');
  await using terminal = await openTerminal(app);
  async function then(pattern, ...keys) {
    await terminal.shows(pattern);
    await terminal.press(...keys);
  }
  await terminal.type("vincent");
  await terminal.shows(/To review {2}7\n +3 .*\n +claude · 1 file, \+1 -0 · Added the cart\./);
  await then(/Needs you {2}1\n❯ 10 +blocked/, "c", "y");

  await then(/❯ +3 +done, check passed/, "Down", "Down", "Down");
  await then(/❯ +6 .*\n.*after 3, 4, 5/, "L");
  await then(/Land 4 tasks on main\?\n +task 3 [^]*task 4 [^]*task 5 [^]*task 6 /, "y");

  await then(/❯ +7 .*\n.* behind · try 1\/3/, "C");
  await then(/Tries {2}Add tax[^]*❯ +7 +claude +done +passed/, "Down", "P");
  await then(/Pick task 8 "Add tax"\?/, "y");
  await then(/❯ +8 +done, check passed/, "L", "y");

  for (const id of [3, 4, 5, 6, 8]) {
    await terminal.shows(new RegExp(` ${id} +landed, check passed`));
  }
  await terminal.press(":", "Archive all", "Enter");
  await then(/Archive 7 tasks\?/, "y");
  await then(/And their branches\?/, "Down", "Enter");
  await then(/✓ Archive: 7 tasks/, "A", "y");
  // Another key, as the same one twice is taken for a key that is held down.
  await then(/Discard for good what only task 10's worktree has/, "Y");
  await then(/No tasks yet/, "q");

  await assertCleared(app, 8);
  assert.equal(app.git(["branch", "--format=%(refname:short)"]), "main");
}
