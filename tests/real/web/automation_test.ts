import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command } from "../../kit/steps.ts";
import { CREATE, HTTP, ON, PolledTrigger, TriggerHandle } from "../../triggers/support.ts";
import { launchBrowser } from "../kit/browser.ts";
import { assertInert, MARKUP } from "../kit/markup.ts";

const SPLIT = {
  description: "Plan, then build the parts side by side",
  fields: [{ name: "ticket", required: true, description: "Where it was asked for" }],
  defaults: { max_retries: 1 },
  steps: [
    agent("plan", `Plan {{.Task.Title}}\n${MARKUP}`, { check: "test -s PLAN.md", timeout: "20m" }),
    {
      id: "build",
      type: "fan_out",
      lanes: [
        { id: "api", steps: [command("serve", "make api")] },
        { id: "site", steps: [command("render", "make site")] },
      ],
    },
    { id: "finish", type: "include", workflow: "quick" },
  ],
};

Deno.test("workflows and triggers in the browser", async (t) => {
  await using app = await startApp({ ...ON, workflows: { ...ON.workflows, split: SPLIT } });
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const follow = (name) => page.getByRole("link", { name }).first().click();

  await t.step("a workflow's findings come and go as its file is saved", async () => {
    await follow("Workflows");
    await page.shows(SPLIT.description);
    app.writeWorkflow("draft", [{ id: "go", type: "command", rn: "true" }]);
    await page.getByRole("link", { name: /^draft.*error/ }).waitFor();
    await page.assertAccessible();
    await follow(/^draft/);
    await page.shows("line 5 · steps[0].rn");
    await page.assertAccessible();
    app.writeWorkflow("draft", [command("go", "echo fixed")]);
    await page.shows("echo fixed");
    assert.equal(await page.locator(".notice").count(), 0);
  });

  await t.step("a page follows its file, whatever becomes of its name", async () => {
    const save = (file, name, run = "echo followed") =>
      writeFile(
        `${app.configDir}/workflows/${file}`,
        `name: ${name}\nsteps: [{ id: go, type: command, run: ${run} }]\n`,
      );
    await page.visit("/workflows/draft");
    await page.waitForURL(/file=/);
    save("draft.yaml", "[broken");
    await page.shows("Its last good version still runs");
    save("draft.yaml", "Bad Name");
    await page.shows('try "bad-name"');
    save("draft.yaml", "renamed");
    await page.waitForURL(/workflows\/renamed\?/);
    await page.shows("echo followed");

    const twin = save("twin.yaml", "renamed", "echo twin");
    await follow("Workflows");
    await follow(/^renamed.*duplicate/);
    await page.shows("Another file has this name");
    await page.locator("code", { hasText: twin }).first().waitFor();
    await page.assertAccessible();
    await follow("Open the other renamed");
    await page.shows("echo followed");
  });

  await t.step("a missing include is a fault until it is there", async () => {
    app.writeWorkflow("wanting", [{ id: "in", type: "include", workflow: "later" }]);
    await follow("Workflows");
    await follow(/^wanting.*Cannot run/);
    await page.shows('Include step "in" of "wanting": workflow "later" not found');
    assert.equal(await page.getByRole("link", { name: "Start a task" }).count(), 0);
    app.writeWorkflow("later", [command("go", "true")]);
    await page.getByRole("link", { name: "Start a task" }).waitFor();
  });

  await t.step("each step of a graph has an address, and its text stays text", async () => {
    await page.visit("/workflows/split");
    await assertInert(page);
    await page.assertAccessible();
    await follow(/^render/);
    await page.reload();
    await page.locator("pre", { hasText: "make site" }).waitFor();
    // Keys are bound a frame after the page is drawn, when it takes its title.
    await page.waitForFunction(() => document.title.startsWith("split"));
    await page.keyboard.press("j");
    await follow("Open quick");
    await follow("Start a task");
    await page.waitForURL(/new\?workflow=quick/);
  });

  await t.step("a project's own workflows are listed unless it is set aside", async () => {
    app.writeWorkflow("local", [command("go", "echo ours")], `${app.repo}/.vincent/workflows`);
    await follow("Workflows");
    await follow(/^local/);
    await page.shows("echo ours");
    await page.goBack();
    await page.getByLabel("Project").selectOption("No project");
    await page.reload();
    await page.shows(SPLIT.description);
    assert.equal(await page.getByRole("link", { name: /^local/ }).count(), 0);
  });

  await t.step("the list of triggers tells each one's health", async () => {
    await follow("Triggers");
    await page.shows("No triggers yet");
    writeFile(`${app.configDir}/triggers/typo.yaml`, "id: typo\nenabld: true\n");
    const failing = ["sh", "-c", "echo no route to the tracker >&2; exit 3"];
    new TriggerHandle(app, "tracker", {
      source: { type: "command", project: 1, poll_interval: "1h", command: failing },
    });
    new TriggerHandle(app, "hook", { source: HTTP, match: { action: "opened" } });
    new PolledTrigger(app, "feed", { enabled: false, on_fire: "create" }, [{ id: "a" }]);
    new TriggerHandle(app, "lost", { action: { ...CREATE, workflow: "absent" } });
    const signature = { ...HTTP.signature, secret_env: "UNSET" };
    new TriggerHandle(app, "shut", { source: { ...HTTP, signature } });
    const blank = new TriggerHandle(app, "blank", {
      action: { ...CREATE, title: "{{ .Event.t }}" },
    });
    await blank.push({ id: "1", t: "" });
    const rows = [
      ...[/^typo.*Invalid/, /^tracker.*Failing/, /^hook.*Armed/, /^feed.*Disabled/],
      ...[/^lost.*Cannot fire/, /^shut.*No secret/, /^blank.*title must not be blank.*Refusing/],
    ];
    for (const name of rows) {
      await page.getByRole("link", { name }).waitFor();
    }
    await page.assertAccessible();
    await follow(/^tracker/);
    await page.shows("no route to the tracker");
    await page.visit("/triggers/typo");
    await page.locator(".source-lines .tone-bad", { hasText: "enabld" }).waitFor();
    await page.assertAccessible();
  });

  const hook = new TriggerHandle(app, "hook", { match: { action: "opened" } });

  await t.step("the ledger fills as events come, and narrows by outcome", async () => {
    await page.visit("/triggers/hook");
    await page.shows("No events to show");
    await hook.push({ id: "pull-41", action: "closed" });
    const { task_id } = await hook.push({ id: MARKUP, action: "opened" });
    await page.getByRole("link", { name: `Task #${task_id}` }).waitFor();
    await assertInert(page);
    await page.assertAccessible();
    await page.getByLabel("Outcome").selectOption("Filtered");
    await page.reload();
    await page.shows("pull-41");
    assert.equal(await page.locator(".ledger li").count(), 1);
  });

  await t.step(
    "a repeat is a count, a refusal a sentence, and older rows a click away",
    async () => {
      await hook.push({ id: "pull-41", action: "closed" });
      await page.shows("2 times, last");
      await page.visit("/triggers/blank");
      await page.locator(".ledger").getByText("Title must not be blank.", { exact: true })
        .waitFor();
      const long = new PolledTrigger(
        app,
        "long",
        {},
        Array.from({ length: 130 }, (_, id) => ({ id })),
      );
      await long.polled();
      await page.visit("/triggers/long");
      await page.push("Show older");
      await page.locator(".ledger li").nth(129).getByText("0", { exact: true }).waitFor();
      assert.equal(await page.getByRole("button", { name: "Show older" }).count(), 0);
      await page.push("Delete");
      await page.push("Delete");
      await page.waitForURL(/triggers$/);
      await app.refused(404, "GET", long.path);
    },
  );

  await t.step("a dry run starts from a fitting sample, and keeps what is typed", async () => {
    await page.visit("/triggers/lost?tab=dry-run");
    await page.push("Judge the event");
    await page.shows("Would be refused");
    await page.locator(".stages").getByText('Workflow "absent" not found.').waitFor();
    await page.visit("/triggers/hook?tab=dry-run");
    const typed = () => page.getByLabel("Event").inputValue();
    assert.deepEqual(JSON.parse(await typed()), { id: "sample", action: "opened" });
    await page.getByLabel("Event").fill('{"id": "half');
    await follow("File");
    await page.reload();
    await follow("Dry run");
    assert.equal(await typed(), '{"id": "half');
    await page.push("Start over");
    await page.push("Judge the event");
    await page.shows("Would fire");
  });

  await t.step("a dry run says what would happen, and nothing does", async () => {
    const answers = {
      "{ id: 1 }": "The event is not JSON",
      "[]": "The event is not a JSON object",
      '{"id": "b", "action": "closed"}': "No: action",
      '{"id": "b", "action": "opened"}': "Would fire",
    };
    for (const [event, answer] of Object.entries(answers)) {
      await page.getByLabel("Event").fill(event);
      await page.push("Judge the event");
      await page.shows(answer);
    }
    await page.assertAccessible();
    await page.visit("/triggers/feed?tab=dry-run");
    await page.push("Poll now");
    await page.shows("1 of 1 event would fire.");
    assert.equal((await hook.deliveries()).length, 2);
    assert.equal((await app.ok("GET", "/v1/tasks")).length, 1);
  });

  await t.step("a workflow and a trigger can be written", async () => {
    await follow("Workflows");
    await page.push("New workflow");
    await page.getByLabel("Name").fill("fresh");
    await page.push("Create");
    await page.shows(`${app.repo}/.vincent/workflows/fresh.yaml`);
    await follow("Triggers");
    await page.push("New trigger");
    await page.getByLabel("Id").fill("mine");
    await page.getByLabel("Source").selectOption("command");
    await page.getByLabel("Program").fill('echo\n{"id": 7}\n');
    await page.getByLabel("Workflow").selectOption("fresh");
    await page.push("Create");
    await page.getByRole("heading", { name: "mine", exact: true }).waitFor();
    await page.push("Poll now");
    await page.shows("1 of 1 event would fire.");
    await page.shows('"workflow": "fresh"');
    await page.visit("/triggers/feed");
  });

  await t.step("enabling one first says what it will do unasked", async () => {
    await page.push("Enable");
    await page.shows("Agents will start, and spend, without approval.");
    await page.push("Enable");
    await page.shows("Armed");
    assert.match(Deno.readTextFileSync(`${app.configDir}/triggers/feed.yaml`), /^enabled: true$/m);
    await app.ok("PATCH", "/v1/config", { triggers: { enabled: false } });
    await page.shows("Triggers are switched off");
    page.assertClean();
    await page.visit("/triggers/nothing");
    await page.shows("There is no such trigger");
  });
});
