import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { command, gate } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

const steps = [gate("look")];
const workflows = {
  notes: { steps, fields: [{ name: "ticket", pattern: "^SHOP-" }, { name: "mood" }] },
  sized: { steps, fields: [{ name: "ticket", type: "integer" }] },
};

Deno.test("the forms of the web UI", async (t) => {
  await using app = await startApp({ workflows });
  app.writeWorkflow("local", steps, `${app.repo}/.vincent/workflows`);
  const other = { path: app.makeRepo("other"), default_workflow: "sized" };
  await app.ok("POST", "/v1/projects", other);
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const field = (label) => page.getByLabel(label, { exact: true });
  const valuesOf = (...labels) => Promise.all(labels.map((label) => field(label).inputValue()));
  const [ticket, cap] = ["ticket (optional)", "Cost cap, in dollars"];
  const limits = page.getByText("Branch, priority, image and limits");
  const faultAt = (name) => page.locator(`[data-field="${name}"] [role=alert]:visible`).innerText();

  await t.step("a draft of another shape is passed over", async () => {
    await page.evaluate(() => {
      sessionStorage["vincent.draft.new-task"] = '{"title":7,"agents":null,"description":"Old"}';
      sessionStorage["vincent.draft.new-task.address"] = "plain text";
    });
    await page.visit("/new");
    assert.deepEqual(await valuesOf("Title", "Description (optional)"), ["", "Old"]);
    await page.push("Discard draft");
    assert.equal(await field("Description (optional)").inputValue(), "");
  });

  await t.step("another project never changes the workflow in silence", async () => {
    await field("Project").selectOption("other");
    await page.shows("The workflow is now “sized”, the default of other. It was “adhoc”.");
    await field("Project").selectOption("repo");
    await field("Workflow").selectOption("local");
    await field("Project").selectOption("other");
    await page.shows("other has no workflow “local”");
    assert.ok(await page.getByRole("button", { name: "Start the task" }).isDisabled());
    await field("Project").selectOption("repo");
  });

  await t.step("a workflow is offered if it runs, and otherwise the form says why", async () => {
    const options = () => field("Workflow").locator("option:enabled").allInnerTexts();
    app.writeWorkflow("wanting", [{ id: "in", type: "include", workflow: "later" }]);
    app.writeWorkflow("notes", "name: notes\nsteps: [\n");
    await page.visit("/new?workflow=wanting");
    await page.shows(/“wanting” cannot run.*workflow "later" not found/);
    assert.ok(await page.getByRole("button", { name: "Start the task" }).isDisabled());
    assert.ok(!(await options()).some((label) => label.startsWith("wanting")));
    await field("Workflow").selectOption({ label: "notes (its last good version)" });
    await page.shows("Its last good version still runs");
    await field(ticket).waitFor();
    await page.locator(".panel", { hasText: "What will run" }).getByText("look").waitFor();
    assert.ok(await page.getByRole("button", { name: "Start the task" }).isEnabled());
    app.writeWorkflow("notes", workflows.notes);

    await app.ok("PATCH", "/v1/projects/1", { default_workflow: "wanting" });
    Deno.removeSync(`${app.configDir}/workflows/wanting.yaml`);
    await page.visit("/new");
    await page.shows("repo has no workflow “wanting”");
    await app.ok("PATCH", "/v1/projects/1", { default_workflow: null });
  });

  await t.step("a discarded draft takes its workflow with it", async () => {
    await field("Workflow").selectOption("sized");
    await field("Title").fill("Second thoughts");
    await page.visit("/new");
    await field(ticket).waitFor();
    await page.push("Discard draft");
    await field(ticket).waitFor({ state: "detached" });
    assert.deepEqual(await valuesOf("Workflow", "Title"), ["adhoc", ""]);
  });

  await t.step("all of a new task comes back, with its limits in sight", async () => {
    await field("Workflow").selectOption("notes");
    await field("Title").fill("Keep me");
    await field(ticket).fill("soon");
    await field("mood (optional)").fill("calm");
    await limits.click();
    await field(cap).fill("2.5");
    await page.getByLabel("Restricted").check();
    await page.getByLabel("Start paused").check();
    await page.getByRole("link", { name: "Chats" }).click();
    await page.getByRole("heading", { name: "Chats" }).waitFor();
    await page.visit("/new");
    await field(ticket).waitFor();
    assert.deepEqual(
      await valuesOf("Workflow", "Title", ticket, cap),
      ["notes", "Keep me", "soon", "2.5"],
    );
    assert.ok(await field(cap).isVisible() && await page.getByLabel("Restricted").isChecked());
  });

  await t.step("an error sits beside its field, and opens its section", async () => {
    await page.push("Start the task");
    assert.match(await faultAt("fields.ticket"), /^"soon" does not match/);
    await field("Workflow").selectOption("sized");
    await field("Base branch").fill("nowhere");
    await limits.click();
    await page.push("Start the task");
    assert.match(await faultAt("base_branch"), /not a local branch.*choose another\.$/s);
    await page.locator("[data-field=base_branch] input:focus[aria-invalid]").waitFor();
    assert.equal(await page.getByRole("alert").count(), 1);
    await field("Base branch").fill("");
    await field(cap).fill("-1");
    await limits.click();
    await page.push("Start the task");
    assert.ok(await field(cap).isVisible());
    await field(cap).fill("2.5");
  });

  await t.step("what another workflow's field cannot show is not sent", async () => {
    await page.push("Start the task");
    await page.waitForURL(/tasks\/1$/);
    const { fields, restricted, max_task_cost_usd } = await app.task(1).get();
    assert.deepEqual([fields, restricted, max_task_cost_usd], [undefined, true, 2.5]);
    assert.deepEqual(await page.evaluate(() => Object.keys(sessionStorage)), []);
  });

  await t.step(
    "an edit follows what is untouched, and drops a former workflow's field",
    async () => {
      const { path } = app.task(1);
      await app.ok("PATCH", path, { workflow: "notes", fields: { mood: "calm", extra: "mine" } });
      await page.reload();
      await page.push("Edit");
      await field("Workflow").selectOption("sized");
      await page.keyboard.press("Escape");
      await app.ok("PATCH", path, { title: "Renamed meanwhile" });
      await page.getByRole("heading", { name: "Renamed meanwhile" }).waitFor();
      await page.push("Edit");
      assert.deepEqual(await valuesOf("Title", "Workflow"), ["Renamed meanwhile", "sized"]);
      await page.push("Save");
      await page.shows("Task 1 changed");
      assert.deepEqual((await app.task(1).get()).fields, { extra: "mine" });
    },
  );

  await t.step("a hand-off and a message are kept for their own chat", async () => {
    const [first, second] = [await startChat(app), await startChat(app)];
    await page.visit(`/chats/${first.id}`);
    await field("Message").fill("Half a thought");
    await page.locator("input[type=file]")
      .setInputFiles({ name: "plan.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
    await page.push("Hand off");
    await field("Description").fill("Use Redis");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Chats" }).first().click();
    await page.locator(`a[href$="/chats/${second.id}"]`).click();
    await page.push("Hand off");
    assert.deepEqual(await valuesOf("Message", "Description"), ["", ""]);
    await page.evaluate(() => history.go(-2));
    await page.getByLabel("Remove plan.txt").waitFor();
    await page.push("Hand off");
    assert.deepEqual(await valuesOf("Message", "Description"), ["Half a thought", "Use Redis"]);
  });

  await t.step("a block's advice names the page's controls", async () => {
    const task = await app.addTask({ steps: [command("go", "exit 1", { max_retries: 0 })] });
    await task.reaches("blocked");
    await page.visit(`/tasks/${task.id}`);
    await page.shows("another command: “Retry with changes”");
    await page.getByLabel("More actions").click();
    await page.push("Retry with changes");
    await field("Branch").fill("a b");
    await page.push("Retry");
    assert.match(await faultAt("branch_override"), /not a valid branch name/);
    page.assertClean(/status of 400/);
  });
});
