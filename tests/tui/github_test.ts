import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { REPO, startGitHubApp } from "../kit/github.ts";
import { command, commitFile } from "../kit/steps.ts";
import { openTui, WIDTHS } from "../kit/tui.ts";
import { until } from "../kit/wait.ts";

Deno.test("an issue becomes a task, and the task a merged pull request", async () => {
  const fields = [{ name: "issue", type: "integer" }];
  const workflows = { fix: { fields, steps: [command("fix", commitFile("fix.txt"))] } };
  await using app = await startGitHubApp({ workflows, config: { tui: { hyperlinks: true } } });
  const { github } = app;
  github.openIssue({ title: "Login fails", body: "On Tuesdays." });
  await using tui = await openTui(app);

  tui.type("nissue\rlogin\rfix\r\r twice\r\r");
  await tui.shows(
    /From +issue #1\n.*\n +issue +1\n +Title +#1 Login fails twice\n +Description +On Tue/,
  );
  tui.press("enter");
  await tui.shows("✓ Created task 1");
  assert.equal((await app.task(1).reaches("done")).github_issue.number, 1);

  tui.press("shift+tab");
  await tui.shows("No pull request. Press enter to open or link one.");
  tui.type("\rOpen\r\r\r\ry");
  await tui.shows(`✓ Opened ${REPO}#2`);
  const details_url = `https://github.com/${REPO}/actions/runs/7/job/1`;
  github.edit(2, {
    checks: [{ name: "test", status: "completed", conclusion: "failure", details_url }],
  });
  tui.press("R");
  for (const columns of WIDTHS) {
    await tui.shows("✗ test");
    await tui.resize(columns);
    await tui.shows(
      new RegExp(
        [
          `^─{${columns}}\n[^]*❯ ${REPO}#2  open  #1 Login fails twice`,
          "  ✗ test  failure",
          "  vincent/1-1-login-fails-twice into main · checks: failure",
        ].join("\n"),
        "m",
      ),
    );
  }
  assert.ok(tui.written.includes(`\x1b]8;;https://github.com/${REPO}/pull/2\x1b\\`));

  tui.press("down", "o");
  const browsed = `${app.scratch}/browsed`;
  await until(
    "the browser",
    () => exists(browsed) && Deno.readTextFileSync(browsed) === `${details_url}\n`,
  );

  github.failNext("checks", 502, "Bad gateway");
  tui.press("R");
  await tui.shows(/✗ test {2}failure\n +The checks could not be read[^]*cannot be merged until/);
  tui.press("enter");
  await tui.shows("Close the pull request");
  assert.doesNotMatch(tui.text(), /Merge the pull request/);
  tui.press("esc");
  await tui.hides("Close the pull request");
  tui.press("R");
  await tui.shows("checks: failure");

  tui.choose("failed checks");
  await tui.shows("✓ The failed checks will run again");
  github.edit(2, { draft: true });
  github.forbidden = ["checks"];
  tui.press("R");
  await tui.shows(/#2 {2}draft[^]*checks: unknown\n +The token may not read every check/);
  tui.choose("ready for review");
  await tui.shows(`${REPO}#2  open`);
  tui.type("\rMerge\r\ry");
  await tui.shows(`${REPO}#2  merged`);
  await tui.shows("Merged on GitHub as #2; pull main to get it");
  assert.equal(github.item(2).method, "squash");
});
