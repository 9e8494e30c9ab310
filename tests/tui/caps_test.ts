import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { agent } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";

Deno.test("a task's cap is raised, with a warning while config.yaml is invalid", async () => {
  await using app = await startApp({ agent: [{ cost: 1 }], config: { max_daily_cost_usd: 20 } });
  const steps = [agent("a", "Go."), agent("b", "Go.")];
  const task = await app.addTask({ steps, max_task_cost_usd: 0.5 });
  await task.blocks("cost_limit");
  await using tui = await openTui(app, { rows: 40 });
  await tui.shows("$1.00 of $20 spent today");

  app.configure({ max_daily_cost_usd: "lots" });
  tui.choose("Open a task by its id");
  tui.type(`${task.id}\r`);
  await tui.shows("over the cap of $0.5");
  await tui.shows(/config.yaml: “Retry\s+with\s+a\s+higher\s+cost\s+cap”/);
  tui.choose("higher cost cap");
  tui.type("\x15$2.50\r");
  await tui.shows("warning: config.yaml is invalid");
  assert.equal((await task.reaches("done")).max_task_cost_usd, 2.5);
});
