import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, gate, release, waitFor } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

/** Markup that would leave an element behind, whether or not its script were let run. */
const markup = (where) =>
  `<img class=planted src=x onerror=alert(1)><script>alert(2)</script> ${where}`;

const WORKFLOW = {
  fields: [{ name: "tries", type: "integer", required: true }],
  steps: [
    command(
      "prepare",
      `echo '${markup("printed")}'; ${waitFor("go")}; echo 'Tries: {{.Task.Fields.tries}}'`,
    ),
    agent("build", "Build it"),
    gate("review", markup("gate")),
  ],
};

const TURNS = [
  {
    questions: [{ question: markup("question"), options: [{ label: "Red" }, { label: "Blue" }] }],
    run: 'cp "$SCRATCH/page.html" .',
  },
  { run: "sed -i.old s/Blue/Navy/ page.html && rm page.html.old", say: markup("said") },
];

Deno.test("a task goes from the form to the base branch without leaving the browser", async () => {
  const files = { ".vincent/project.yaml": JSON.stringify({ check: waitFor("checked") }) };
  await using app = await startApp({ files, workflows: { paint: WORKFLOW }, agent: TURNS });
  await using browser = await launchBrowser();
  writeFile(`${app.scratch}/page.html`, `${markup("diff")}\n<p>Blue</p>\n<p>\u202eevil</p>\n`);
  release(app, "checked");
  const page = await browser.open(app);
  const showsAsText = async (where) => {
    await page.shows(markup(where));
    assert.equal(await page.locator(".planted").count(), 0);
  };
  const lit = (step, state) =>
    page.locator(".graph-node", { hasText: step }).getByRole("img", { name: state }).waitFor();

  await page.goto((await app.cli(["web", "--no-open"])).stdout.trim());
  await page.shows("No tasks yet");
  assert.equal(page.url(), `${app.url}/ui/`);
  assert.deepEqual(await page.context().cookies(), []);

  await page.getByRole("link", { name: "New task" }).click();
  await page.getByLabel("Workflow").selectOption("paint");
  await page.getByLabel("Title").fill(markup("title"));
  await page.getByLabel("tries", { exact: true }).fill("3");
  await page.push("Start the task");

  await lit("prepare", "Running");
  await showsAsText("title");
  await page.getByRole("log").getByText(markup("printed"), { exact: true }).waitFor();
  assert.equal(await page.locator(".graph-node.lit").count(), 1);
  release(app, "go");
  await lit("prepare", "Succeeded");
  await lit("build", "Question");
  await showsAsText("question");
  await page.waitForFunction(() => document.title.startsWith("(1) #1"));
  await page.getByLabel("Blue").check();
  await page.push("Send answer");

  await lit("review", "Needs review");
  await showsAsText("gate");
  await page.getByRole("log").getByText("answered: Blue").waitFor();
  await page.locator(".timeline").getByText("prepare").click();
  await page.getByRole("log").getByText("Tries: 3", { exact: true }).waitFor();

  await page.getByRole("link", { name: "Review", exact: true }).click();
  await showsAsText("diff");
  await page.shows("U+202E");
  await page.getByText("<p>Blue</p>").click();
  await page.getByLabel("Your comment").fill(markup("comment"));
  await page.push("Side by side");
  await page.push("Add comment");
  await page.getByRole("article").getByText("Open").waitFor();
  await showsAsText("comment");
  await page.push("Revise");
  await page.push("Send to the agent");

  await page.shows("<p>Navy</p>");
  await page.shows("1 comment on lines that have changed");
  const { prompt } = app.agentCalls()[1];
  assert.ok(["page.html", "<p>Blue</p>", markup("comment")].every((part) => prompt.includes(part)));
  await page.getByRole("link", { name: "Activity" }).click();
  await showsAsText("said");

  await page.push("Approve");
  Deno.removeSync(`${app.scratch}/checked`);
  await page.push("Land");
  await page.getByRole("dialog").getByText("A diff of 1 file").waitFor();
  await page.keyboard.press("Control+Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.push("Stop landing");
  await page.shows("The landing was stopped");
  release(app, "checked");
  await page.push("Land");
  await page.push("Land");
  await page.shows("Landed on main");
  assert.match(Deno.readTextFileSync(`${app.repo}/page.html`), /<p>Navy<\/p>/);
  assert.equal(app.git(["log", "-1", "--format=%s", "main"]), markup("title"));

  await page.getByRole("link", { name: "Board" }).click();
  await page.locator(".task-row").getByText("Landed").waitFor();
  await showsAsText("title");
  page.assertClean();
});
