import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { agent } from "../kit/steps.ts";
import { openTui, WIDTHS } from "../kit/tui.ts";

const fields = [
  { name: "ticket", type: "integer", required: true },
  { name: "areas", type: "enum", values: ["api", "ui"], multiple: true },
];
const workflows = { feature: { fields, steps: [agent("work", "Do it")] } };

Deno.test("the New task view", async (t) => {
  const spent = { error: "You've hit your limit", apiError: "usage_limit_reached" };
  await using app = await startApp({ workflows, agent: [spent] });
  app.writeWorkflow("local", [agent("work", "Do it")], `${app.repo}/.vincent/workflows`);
  /** All at once, as fast fingers would: none of it may be taken for a command. */
  const fill = (tui) => tui.type("nfeat\r42\r\t\rFix quick access\rAll of it\r");

  for (const columns of WIDTHS) {
    await t.step(`ends in a review with the resolved branch, in ${columns} columns`, async () => {
      await using tui = await openTui(app, { columns });
      await tui.shows("No tasks yet. Start one by pressing n.");
      fill(tui);
      await tui.endsWith(
        "New task",
        "  Project      repo",
        "  Workflow     feature",
        "  ticket       42",
        "  areas        api",
        "  Title        Fix quick access",
        "  Description  All of it",
        "  Agent        claude",
        "  Model        default",
        "  Effort       default",
        "  Tries        1",
        "  After        no task",
        "  Land         after your review",
        "  Base         main",
        "  Branch       vincent/<id>-fix-quick-access",
        "  Check        the project's",
        "  Image        as in the settings",
        "  Runtime      as in the settings",
        "  Paused       no",
        "  Restricted   no",
        "  Cost cap     as in the settings",
        "❯ Create and start",
        "",
        "enter create  e describe  esc back  : more  ? keys",
      );
    });
  }

  await t.step("sends the image and the runtime that are chosen", async () => {
    await using tui = await openTui(app);
    fill(tui);
    tui.press("up", "up", "up", "up", "up", "enter");
    tui.type("node:22\r");
    tui.press("down", "enter");
    tui.type("kubernetes\r");
    await tui.shows("Runtime      kubernetes");
    tui.press("end", "a");
    await tui.shows("container.runtime is kubernetes");
  });

  await t.step("takes another repository by its path, and never swaps the workflow", async () => {
    await using tui = await openTui(app);
    tui.type("nfeat\r42\r\rElsewhere\r\r");
    tui.press("home", "enter");
    tui.type(`Another\r${app.makeRepo("other")}\r`);
    await tui.shows("❯ Project      other");
    tui.press("enter");
    tui.type("repo\r");
    tui.press("down", "enter");
    tui.type("local\r");
    tui.press("up", "enter");
    tui.type("other\r");
    await tui.shows(/other has no workflow "local".*\? Workflow/s);
    tui.press("esc", "a");
    await tui.shows(/❯ Workflow +required\n +✗ choose a workflow first/);
    tui.press("esc", "n", "down", "enter");
    await tui.shows(/New task\n\n\? Project/);
    await app.ok("DELETE", "/v1/projects/2");
  });

  await t.step("says why a workflow cannot run, and offers a last good version", async () => {
    app.writeWorkflow("lacking", [{ id: "more", type: "include", workflow: "gone" }]);
    app.writeWorkflow("shaky", workflows.feature);
    await app.ok("GET", "/v1/workflows");
    app.writeWorkflow("shaky", "name: shaky\nsteps: [");
    await using tui = await openTui(app);
    tui.type("nlacking\r");
    await tui.shows(/❯ lacking +cannot run\n.*"gone" not found/);
    tui.type("\x15shaky");
    await tui.shows(/❯ shaky +invalid: its last good version runs/);
    tui.type("\r42\r\rStill runs\r\r");
    await tui.shows(/ticket +42.*Title +Still runs.*❯ Create/s);
  });

  await t.step("checks a field as its type says, and asks before a draft is lost", async () => {
    await using tui = await openTui(app);
    tui.type("nfeat\rsoon\r");
    await tui.shows('"soon" is not an integer');
    tui.press("ctrl+u");
    tui.type("7\r");
    tui.press("esc", "q");
    await tui.shows(/ticket +7.*Title +required.*Quit, and lose the draft of a new task\?/s);
    tui.press("n", "enter");
    await tui.shows("✗ give the task a title first");
  });

  await t.step("keeps the draft through a refusal and esc, and sends every choice", async () => {
    await using tui = await openTui(app, { editor: 'printf "\\r\\nand more\\r\\n" >> "$1"' });
    fill(tui);
    const change = (above, text = "") => {
      tui.press("end", ...Array(above).fill("up"), "enter");
      tui.type(text);
    };
    tui.press("e");
    change(1, "2.50\r");
    change(2);
    change(3);
    change(8, "nowhere\r");
    change(13, "my-model\r");
    tui.press("a");
    await tui.shows(/❯ Base +nowhere\n +✗ base branch "nowhere".*choose another\./s);
    tui.press("esc", "n");
    await tui.shows("Go on with it");
    tui.press("enter");
    await tui.shows(/❯ Title +Fix quick access.*Restricted +yes\n +Cost cap +\$2.5/s);
    tui.press("a");
    await tui.shows("❯ Base");
    tui.press("d", "a");
    await tui.shows("✓ Created task 1");
    const task = await app.task(1).get();
    assert.deepEqual(
      [task.state, task.restricted, task.max_task_cost_usd, task.model_override, task.fields],
      ["paused", true, 2.5, "my-model", { ticket: "42", areas: "api" }],
    );
    assert.equal(task.description, "All of it\nand more");
  });

  await t.step("warns of a spent quota, as the board tells of the hold", async () => {
    await (await app.addTask()).isHeld("usage_limit");
    await using tui = await openTui(app);
    await tui.shows(/claude spent ≈ \d\d:\d\d.*queued → /s);
    fill(tui);
    await tui.shows("! claude: quota spent ≈ ");
  });
});
