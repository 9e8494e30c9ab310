import assert from "node:assert/strict";
import { inbox, run } from "../../delegation/support.ts";
import { App } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

const REFUSALS = /status of 40[049]/;

Deno.test("an installation is set up and looked after in the browser", async (t) => {
  await using app = new App({ config: { environment: { set: { TOKEN: "hunter2" } } } });
  await app.start();
  await using browser = await launchBrowser();
  const page = await browser.signIn(app);
  const field = (label) => page.getByLabel(label, { exact: true });
  const follow = (name) => page.getByRole("link", { name, exact: true }).last().click();
  const faultOf = (name) => page.locator(`[data-field=${name}] [role=alert]`).innerText();
  const config = () => app.ok("GET", "/v1/config");
  const saved = async () => {
    await page.push("Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
  };

  await t.step("the empty board leads to adding a project, which can then be edited", async () => {
    await follow("Add a project");
    await field("Path").fill("shop");
    await page.push("Add the project");
    assert.match(await faultOf("path"), /must be absolute or start with ~\//);
    Deno.renameSync(app.repo, app.repo = `${app.home}/shop`);
    await field("Path").fill(" ~/shop ");
    await page.push("Add the project");
    await page.locator(".entry").click();
    app.project = await app.ok("GET", "/v1/projects/1");
    assert.equal(app.project.path, app.repo);

    const thaw = await page.freeze("/v1/projects/1");
    await field("Tasks at once").fill("2");
    await field("Default branch").fill("nowhere");
    await app.ok("PATCH", "/v1/projects/1", { name: "renamed meanwhile" });
    await page.push("Save");
    assert.match(await faultOf("default_branch"), /not a local branch/);
    await field("Default branch").fill("main");
    await page.push("Save");
    await page.shows("Saved renamed meanwhile");
    assert.equal((await app.ok("GET", "/v1/projects/1")).max_parallel_tasks, 2);
    thaw();
  });

  await t.step("a note is written, and an agent's newer one is not replaced unseen", async () => {
    const url = "/v1/projects/1/scratch/plan.md";
    await page.push("New note");
    await page.getByRole("dialog").getByLabel("Name").fill("plan.md");
    await field("Text").fill("First");
    await saved();
    await page.push("plan.md");
    await field("Text").fill("Mine");
    const { version } = await app.ok("GET", url);
    await app.ok("PUT", url, { content: "Theirs", if_version: version });
    await page.reload();
    await page.push("plan.md");
    await page.push("Save");
    await page.shows("Theirs");
    assert.equal((await app.ok("GET", url)).content, "Theirs");
    await saved();
    assert.equal((await app.ok("GET", url)).content, "Mine");
    await page.assertAccessible();
  });

  const change = (key) =>
    page.locator(".setting", { has: page.getByText(key, { exact: true }) }).click();
  await t.step("a setting is checked, and a stale page replaces nothing", async () => {
    await follow("Settings");
    await change("max_parallel_tasks");
    await field("Value").fill("none");
    await page.push("Save");
    assert.match(await faultOf("text"), /must be a whole number/);
    await field("Value").fill("8");
    await app.ok("PATCH", "/v1/config", { max_parallel_tasks: 5 });
    await page.push("Save");
    await page.shows("has been changed since you read it");
    assert.match(await page.getByRole("dialog").innerText(), /Now\s+5\s+Default\s+3/);
    assert.equal((await config()).max_parallel_tasks, 5);
    await saved();
    assert.equal((await config()).max_parallel_tasks, 8);
    await change("max_parallel_tasks");
    await page.push("Use the default");
    await saved();
    await change("notify.on");
    await field("blocked").check();
    await saved();
    await page.shows("notify.on has no effect without notify.command");
    const { max_parallel_tasks, notify } = await config();
    assert.deepEqual([max_parallel_tasks, notify.on], [3, ["blocked"]]);
  });

  await t.step("a secret is kept without being sent to the page or stored by it", async () => {
    await page.push("Changed");
    await change("environment.set");
    assert.equal(await field("Value").inputValue(), "TOKEN=(hidden)");
    await field("Value").fill("TOKEN=(hidden)\nKEY=open sesame");
    assert.doesNotMatch(await page.evaluate("JSON.stringify(sessionStorage)"), /sesame/);
    await saved();
    await page.shows("KEY=(hidden)");
    assert.deepEqual((await config()).environment.set, { TOKEN: "hunter2", KEY: "open sesame" });
    assert.doesNotMatch(JSON.stringify(await app.ok("GET", "/v1/settings")), /hunter2|sesame/);
    assert.equal(await page.locator(".setting", { hasText: "max_parallel_tasks" }).count(), 0);
    await page.assertAccessible();
  });

  await t.step("an agent of one's own is added, and has settings from then on", async () => {
    await page.push("Add an agent");
    await field("Name").fill("mine");
    await field("Command").fill("~/my agent\n--acp");
    await page.push("Add it");
    await page.shows("agents.mine.protocol");
    assert.deepEqual((await config()).agents.mine.command, [`${app.home}/my agent`, "--acp"]);
  });

  await t.step("a workflow is created, edited in its own line ends, and deleted", async () => {
    const file = `${app.repo}/.vincent/workflows/fresh.yaml`;
    const source = (key) => `name: fresh\nsteps: [{ id: go, type: command, ${key}: echo new }]\n`;
    await follow("Workflows");
    await page.push("New workflow");
    await field("Name").fill("fresh");
    await page.push("Create");
    await page.waitForURL(/workflows\/fresh/);
    writeFile(file, Deno.readTextFileSync(file).replaceAll("\n", "\r\n"));
    await page.push("Edit");
    await field("Text").fill(source("rn"));
    await page.push("Save");
    assert.match(await faultOf("source"), /line 2.*unknown key "rn"/s);
    await page.assertAccessible();
    await field("Text").fill(source("run"));
    await saved();
    await page.shows("echo new");
    assert.equal(Deno.readTextFileSync(file), source("run").replaceAll("\n", "\r\n"));
    const at = (file) => `/v1/workflows/source?project_id=1&file=${encodeURIComponent(file)}`;
    await app.refused(409, "PUT", at(file), { source: source("run"), version: "old" });
    await app.refused(404, "GET", at(`${app.configDir}/config.yaml`));
    await page.push("Delete");
    await page.push("Delete");
    await page.shows("Built in");
    assert.ok(!exists(file));
  });

  await t.step("a trigger is created, and a dangerous edit takes agreeing to", async () => {
    const trigger = () => app.ok("GET", "/v1/triggers/nightly");
    await follow("Triggers");
    await page.push("New trigger");
    await field("Id").fill("nightly");
    await field("Cron").fill("at night");
    await page.push("Create");
    assert.match(await faultOf("'source.cron'"), /Expected five fields/);
    await field("Cron").fill("30 2 * * *");
    await page.push("Create");
    await page.waitForURL(/triggers\/nightly/);
    await page.push("Edit");
    await field("Text").fill(`${(await trigger()).source}on_fire: create\n`);
    await page.push("Save");
    await page.shows("Agents will start, and spend, without approval.");
    assert.equal((await trigger()).on_fire, "propose");
    await field("Save it all the same").check();
    await saved();
    assert.equal((await trigger()).on_fire, "create");
  });

  await t.step("a report waits in the inbox until it is dismissed", async () => {
    const { id } = await run(app, "Look", { title: "Audit" });
    await follow("Chats");
    await page.shows("Report of Audit");
    await page.getByRole("main").getByRole("button", { name: "Dismiss" }).click();
    await page.push("Dismiss");
    await page.getByRole("heading", { name: "Inbox" }).waitFor({ state: "detached" });
    assert.deepEqual((await inbox(app)).items, []);
    await app.ok("POST", `/v1/chats/${id}/archive`, {});
  });

  await t.step("a backup is written, and gives back a deleted task", async () => {
    const task = await app.addTask({ steps: [command("work", "true")] });
    await task.reaches("done");
    await task.act("archive");
    await page.visit("/settings/daemon");
    await page.shows("not looked for");
    await page.push("Back up now");
    await field("Back up to").fill("~/copy.tar.gz");
    await page.push("Back up");
    await page.shows(`wrote ${app.home}/copy.tar.gz`);
    await app.ok("DELETE", "/v1/tasks/1");
    await page.push("Import a task");
    await field("Backup").fill("~/copy.tar.gz");
    await field("Task id").fill("1");
    await page.push("Import");
    await page.getByRole("heading", { name: "Fix login" }).waitFor();
    await page.goBack();
  });

  await t.step("orphans are listed and removed, and the doctor repairs what it finds", async () => {
    const orphan = () => writeFile(`${app.dataDir}/transcripts/99/1.jsonl`, "{}\n");
    const file = orphan();
    await page.push("Remove orphans");
    await page.shows("transcripts/99");
    await page.push("Remove them");
    await page.shows("reclaimed 1 of 1");
    await page.assertAccessible();
    orphan();
    await follow("Doctor");
    await page.shows("reclaim the space with: “Remove orphans”");
    await page.assertAccessible();
    await page.push("Repair");
    await page.push("Repair");
    await page.shows("No problems");
    assert.ok(!exists(file));
  });

  await t.step("removing a project takes agreeing to the work that it discards", async () => {
    await app.addTask({ paused: true });
    await follow("Projects");
    await page.locator(".entry").click();
    await page.push("Remove");
    await page.getByLabel("Discard its 1 unarchived task").check();
    await app.addTask({ paused: true });
    await page.push("Remove the project");
    await page.getByLabel("Discard its 2 unarchived tasks").check();
    await page.push("Remove the project");
    await page.shows("Add your first project");
    assert.deepEqual(await app.ok("GET", "/v1/projects"), []);
    page.assertClean(REFUSALS);
  });

  await t.step("the daemon is stopped", async () => {
    await follow("Daemon");
    await page.push("Stop the daemon");
    await page.push("Stop it");
    assert.equal((await app.daemon.exited).code, 0);
    await page.shows("The daemon is not answering");
  });
});
