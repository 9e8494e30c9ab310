import assert from "node:assert/strict";
import { command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { startScene } from "../../screenshots/scene.ts";
import { launchBrowser, NARROW } from "../kit/browser.ts";

Deno.test("the pages of a busy installation", async (t) => {
  await using app = await startScene();
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const { tasks } = app;
  const titles = () => page.locator("[data-task]").allTextContents();
  const fromMenu = async (item) => {
    await page.getByLabel("More actions").click();
    await page.push(item);
  };

  await t.step("the board puts those that wait first, and counts them in the title", async () => {
    await page.shows("Measuring the hit rate");
    await page.shows("claude ready");
    const firstWords = (await titles()).map((title) => title.split(" ")[0]);
    assert.deepEqual(firstWords, ["Retry", "Export", "Upgrade", "Fix", "Cache", "Move"]);
    await page.waitForFunction(() => document.title === "(3) Board · vincent");
    await page.assertAccessible();
  });

  await t.step("search and review work by keyboard, and each has an address", async () => {
    await page.keyboard.press("/");
    await page.keyboard.type("cents");
    await page.shows("lane storefront of #");
    await page.getByRole("searchbox").fill("BACKOFF orders");
    await until("the search", async () => (await titles()).length === 1);
    await page.keyboard.press("Escape");
    await page.keyboard.press("j");
    await page.locator(".task-row a:focus").waitFor();
    await page.reload();
    await page.shows("Retry failed orders");
    // The full-text search may answer before the board's own rows have come.
    await until("the board's row", async () => (await titles()).length === 1);
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await page.shows("Timeline");
    await page.keyboard.press("r");
    await page.shows("could charge twice");
    for (const key of ["]", "j", "j", "s"]) await page.keyboard.press(key);
    await page.locator(".split .diff-numbers:focus").waitFor();
    await page.keyboard.press("Enter");
    await page.locator("textarea:focus").waitFor();
    await page.keyboard.type("By keyboard");
    await page.assertAccessible();
    await page.keyboard.press("Control+Enter");
    await page.getByRole("article").getByText("By keyboard").waitFor();
    const { path, line, side } = (await app.ok("GET", `${tasks.awaiting_gate.path}/comments`)).at(
      -1,
    );
    assert.deepEqual([path, line, side], ["src/orders/client.ts", 2, "new"]);
    await page.setViewportSize(NARROW);
    await page.evaluate(() => scrollTo(0, 900));
    await page.keyboard.press("b");
    await page.shows("Needs you");
    await page.goBack();
    await page.shows("By keyboard");
    await page.waitForFunction(() => scrollY === 900);
    await page.goBack();
    await page.shows("Timeline");
  });

  await t.step("a graph links to its lanes, and they back", async () => {
    await page.setViewportSize(NARROW);
    await page.visit(`/tasks/${tasks.awaiting_children.id}`);
    await page.locator(".graph").getByRole("link", { name: "storefront" }).click();
    await page.getByRole("link", { name: /^Lane storefront of/ }).click();
    await page.locator(".graph").getByText("pass 2").waitFor();
    // On a phone the fan-out is wider than the screen, and its start must be what shows.
    await page.waitForFunction(() => {
      const left = document.querySelector(".graph [aria-current]")?.getBoundingClientRect().left;
      return left > 0 && left < innerWidth / 2;
    });
    await page.assertAccessible();
  });

  await t.step("a question and the new-task form are accessible", async () => {
    await page.visit(`/tasks/${tasks.awaiting_input.id}`);
    await page.push("Details");
    await page.assertAccessible();
    await page.keyboard.press("n");
    await page.getByLabel("Title").fill("Check the ticket");
    await page.visit("/new?workflow=feature");
    await page.getByText("Branch, priority, image and limits").click();
    await page.shows("in parallel");
    await page.assertAccessible();
    page.assertClean();
  });

  await t.step("a refused form says why, and keeps what was typed", async () => {
    assert.equal(await page.getByLabel("Title").inputValue(), "Check the ticket");
    await page.getByLabel("Ticket").fill("nonsense");
    await page.getByLabel("Start paused").check();
    await page.getByLabel("Cost cap").fill("2.5");
    await page.push("Start the task");
    await page.getByRole("alert").getByText("does not match the pattern").waitFor();
    await page.getByLabel("Ticket").fill("SHOP-1");
    await page.push("Start the task");
    await page.shows("Resume it to start");
    const kept = await page.evaluate(() => Object.keys(sessionStorage));
    assert.deepEqual(kept.filter((key) => key.startsWith("vincent.draft.")), []);
    await fromMenu("Set priority");
    await page.getByRole("spinbutton").fill("7");
    await page.push("Save");
    await page.getByRole("definition").getByText("7", { exact: true }).waitFor();
    const [{ fields, max_task_cost_usd }] = await app.ok("GET", "/v1/tasks?state=paused");
    assert.deepEqual([fields, max_task_cost_usd], [{ ticket: "SHOP-1", size: "small" }, 2.5]);
    page.assertClean(/status of 400/);
  });

  await t.step("a follow-up that leaves files behind makes archiving ask again", async () => {
    await page.visit(`/tasks/${tasks.done.id}`);
    await fromMenu("Follow up");
    await page.push("Command");
    await page.getByRole("textbox", { name: "Command" }).fill("echo more > extra; echo followed");
    await page.assertAccessible();
    await page.push("Run it");
    await page.getByRole("log").getByText("followed", { exact: true }).waitFor();
    await page.getByRole("button", { name: "Land" }).waitFor();
    await fromMenu("Archive");
    await page.push("Archive");
    await page.getByLabel("Throw away what only the worktree has").check();
    await page.push("Archive");
    await page.shows("kept: it has commits");
    await fromMenu("Delete");
    await page.push("Delete");
    await page.getByRole("heading", { name: "Board" }).waitFor();
    await page.goBack();
    await page.shows("There is no such task");
    page.assertClean(/status of 40[49]/);
  });

  await t.step(
    "a failed step is repaired, with a permission shown whole, and retried as edited",
    async () => {
      const permission = `echo ${"long ".repeat(60)}\nthe tail`;
      app.scriptAgent([{ permission }]);
      const task = await app.addTask({ steps: [command("build", "exit 3", { max_retries: 0 })] });
      await page.visit(`/tasks/${task.id}`);
      await page.push("Repair");
      await page.getByLabel("What to fix").fill("Correct the build");
      await page.push("Send to the agent");
      await page.locator(".notice").getByText("the tail").waitFor();
      await page.getByLabel("Reason for a denial").fill("Use make");
      await page.reload();
      await page.push("Deny");
      await page.getByRole("log").getByText("denied permission, saying: Use make").first()
        .waitFor();
      await page.shows("Blocked: the command failed");
      await fromMenu("Retry with changes");
      await page.getByLabel("Command").fill("echo fixed");
      await page.push("Retry");
      await page.getByRole("log").getByText("fixed", { exact: true }).waitFor();
      page.assertClean();
    },
  );

  await t.step("a bulk action leaves marked the tasks that it was not done to", async () => {
    await page.visit("/");
    for (const { id } of [tasks.running, tasks.blocked]) {
      await page.getByLabel(`Select task ${id}`, { exact: true }).check();
    }
    await page.push("Cancel");
    await page.push("Cancel them");
    await page.shows("2 tasks canceled");
    await page.getByLabel("State").selectOption("Aborted");
    await until("both to be aborted", async () => (await titles()).length === 2);
    await page.getByLabel("Select all under Finished").check();
    await page.push("Archive");
    await page.push("Archive them");
    await page.shows(`#${tasks.blocked.id}: `);
    await page.shows("1 selected");
    assert.equal((await tasks.running.get()).state, "archived");
    page.assertClean(/status of 409/);
  });

  await t.step("on request, a task that comes to wait raises a notification", async () => {
    // A headless browser has no desktop to show one on, and never loses the focus.
    await page.addInitScript(() => {
      const shown = globalThis.shown = [];
      document.hasFocus = () => false;
      globalThis.Notification = class {
        static permission = "granted";
        static requestPermission = () => Promise.resolve("granted");
        constructor(title, { body }) {
          shown.push(`${title}: ${body}`);
        }
      };
    });
    await page.visit("/");
    await page.push("Desktop notifications");
    await page.shows("You will be told");
    await tasks.awaiting_gate.act("reject");
    const shown = await page.waitForFunction(() => globalThis.shown[0] && globalThis.shown);
    const expected = `Blocked: task ${tasks.awaiting_gate.id}: Retry failed orders with backoff`;
    assert.deepEqual(await shown.jsonValue(), [expected]);
  });
});
