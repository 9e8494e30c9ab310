// Clears the night of tests/real/kit/night.ts in Chromium.
import assert from "node:assert/strict";
import { launchBrowser } from "../kit/browser.ts";
import { assertCleared } from "../kit/night.ts";

export async function clearInBrowser(app) {
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const group = (name) => page.locator("section", { has: page.getByLabel(`under ${name}`) });
  const idsUnder = (name) =>
    group(name).locator("[data-task]").evaluateAll((all) => all.map((a) => +a.dataset.task));
  const row = (id) => page.locator(".task-row", { has: page.locator(`[data-task="${id}"]`) });
  const cursorIsOn = (text) => page.locator("a:focus", { hasText: text }).waitFor();

  await row(3).getByText("1 file +1").waitFor();
  assert.deepEqual(await idsUnder("Needs you"), [10]);
  assert.deepEqual(await idsUnder("To review"), [3, 4, 5, 6, 7, 8, 9]);
  assert.match(await row(3).innerText(), /claude.*Added the cart\..*check passed/s);
  await row(5).getByRole("link", { name: "task 3" }).waitFor();
  await page.assertAccessible();

  // What failed is given up. Its hint names a button.
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await page.shows("let an agent (“Repair”), then: “Retry”");
  await page.getByLabel("More actions").click();
  await page.push("Cancel task");
  await page.push("Cancel task");
  await cursorIsOn("Next: #3 Add the cart");
  await page.push("Archive");
  await page.push("Archive");
  await page.getByLabel("Throw away what only the worktree has").check();
  await page.push("Archive");
  await cursorIsOn("Next: #3 Add the cart");

  // Task 4 follows by itself, so the last of the diamond has only task 5 to take along.
  await page.keyboard.press("Enter");
  await page.shows("lib/cart.js");
  await page.push("Land");
  await page.push("Land");
  await page.shows("Landed on main");
  await page.keyboard.press("b");
  await row(4).getByText("Landed").waitFor();
  await row(6).getByText("2 commits behind").waitFor();
  await row(6).getByRole("link", { name: "Add the checkout" }).click();
  await page.shows("task 5 has not landed");
  await page.assertAccessible();
  await page.push("Land");
  await page.getByRole("dialog").getByRole("link", { name: "#5 Add coupons" }).waitFor();
  await page.assertAccessible();
  await page.push("Land tasks 5 and 6");
  await cursorIsOn("Next: #7 Add tax");

  await page.keyboard.press("Enter");
  for (const id of [7, 8, 9]) {
    await page.getByLabel(`Diff of task ${id}`).getByText(`// By task ${id}.`).waitFor();
  }
  await page.assertAccessible();
  await page.push("Pick #8");
  await page.push("Pick");
  await page.waitForURL("**/tasks/8/review");
  await page.shows("1 file changed");
  await page.push("Land");
  await page.shows("as you reviewed it");
  await page.push("Land");
  await cursorIsOn("Nothing else waits");
  await page.shows("Landed on main");

  await page.keyboard.press("Enter");
  await row(8).getByText("Landed").waitFor();
  await page.push("Archive all landed");
  await page.getByLabel("Delete the branch too").check();
  await page.assertAccessible();
  await page.push("Archive them");
  await page.shows("7 tasks archived");
  await page.shows("No tasks yet");
  assert.doesNotMatch(app.git(["branch"]), /\/[1-68]-/);

  await page.visit("/insights");
  await page.shows("1 of 3 (33%)");
  await page.assertAccessible();
  page.assertClean(/status of 409/);
  await assertCleared(app, 8);
}
