import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { command } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

const agent = [
  { when: "Plan", run: "echo plan > plan.md", listens: true },
  { when: "badly", run: "echo bad > code.txt" },
  { when: "well", run: "echo good > code.txt" },
];
const steps = [
  { id: "plan", type: "agent", prompt: "Plan" },
  { id: "build", type: "agent", prompt: "Build badly" },
  command("ship", "true"),
];

Deno.test("a person steers an agent, reads one step, rewinds, sees what is new, and lands", async () => {
  await using app = await startApp({ agent });
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const task = await app.addTask({ steps });
  await page.visit("/tasks/1");
  await page.shows("Your message goes to the agent at work");
  await page.getByLabel("Message").fill("Keep it <b>short</b>");
  for (const kind of ["paste", "drop"]) {
    await page.getByLabel("Message").evaluate((field, kind) => {
      const data = new DataTransfer();
      data.items.add(new File(["text"], `${kind}.txt`));
      const init = { bubbles: true, clipboardData: data, dataTransfer: data };
      field.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, init));
    }, kind);
    await page.shows(`${kind}.txt`);
  }
  await page.assertAccessible();
  await page.getByRole("button", { name: "Send", exact: true }).dblclick();
  const { messages } = await task.reaches("done");
  assert.deepEqual(messages.map(({ files }) => files.length), [2]);
  await page.visit("/tasks/1?run=1");
  await page.shows("you: Keep it <b>short</b>");
  await page.shows("attached: paste.txt, drop.txt");
  const show = (label) => page.getByLabel("Show", { exact: true }).selectOption({ label });

  await page.visit("/tasks/1/review");
  await page.shows("2 files changed");
  await show("Only build");
  await page.shows("1 file changed");
  await show("All changes");

  await page.getByLabel("More actions").click();
  await page.getByText("Rewind", { exact: true }).click();
  await page.getByLabel("Go back to").selectOption("build");
  await page.getByLabel("Another prompt").fill("Build well");
  await page.assertAccessible();
  await page.push("Rewind");
  await page.shows(/effects outside the worktree remain: ship/);
  await task.reaches("done");
  await page.shows("good");
  await show("Since your last look");
  await page.shows("1 file changed");
  await page.shows("bad");

  await page.push("Land");
  await page.push("Land");
  await page.shows(/landed/i);
  assert.equal(app.git(["show", "main:code.txt"]), "good");
  page.assertClean();
});
