import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

Deno.test("a task's cap is raised from its page, up to the configured one", async () => {
  const config = { max_task_cost_usd: 5, max_daily_cost_usd: 20 };
  const silent = { result: { total_cost_usd: null } };
  await using app = await startApp({ agent: [silent, { cost: 1 }], config });
  const steps = ["a", "b", "c"].map((id) => agent(id, "Go."));
  const task = await app.addTask({ steps, max_task_cost_usd: 0.5 });
  await task.blocks("cost_limit");
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  await page.shows("$1.00 of $20 spent today");
  await page.shows("$1.00+");

  await page.visit(`/tasks/${task.id}`);
  await page.shows("$1.00 (incomplete)");
  await page.getByRole("button", { name: "Raise the cap", disabled: false }).click();
  async function raiseTo(amount) {
    await page.getByLabel("Cost cap, in dollars").fill(amount);
    await page.getByRole("dialog").getByRole("button", { name: "Retry" }).click();
  }
  await raiseTo("9");
  await page.shows("above max_task_cost_usd in config.yaml");
  app.configure({ max_task_cost_usd: "lots" });
  await raiseTo("3");
  await page.shows("config.yaml is invalid");
  assert.equal((await task.reaches("done")).max_task_cost_usd, 3);
});
