import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { agent, command, gate } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { launchBrowser } from "../kit/browser.ts";

const GATES = [gate("design"), gate("release"), gate("announce")];
const MOVED_ON = "has moved on since you looked, so nothing was decided";

Deno.test("a decision applies only to what the page showed", async (t) => {
  await using app = await startApp({ config: { max_parallel_tasks: 8 } });
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const button = (name) => page.getByRole("button", { name, exact: true, disabled: false });
  const posts = [];
  page.on("request", (request) => request.method() === "POST" && posts.push(request));
  /** What the page has sent since the last call. Its requests are reported in order. */
  async function sent() {
    const marker = page.waitForRequest("**/icon.svg?marker");
    await page.evaluate(() => fetch("/ui/icon.svg?marker"));
    await marker;
    return posts.splice(0).map((request) => request.url().split("/").at(-1));
  }
  const waitsAt = (task, index) =>
    until(`gate ${index}`, async () => {
      const { state, current_step } = await task.get();
      return state === "awaiting_gate" && current_step === index;
    });
  async function atGates() {
    const task = await app.addTask({ steps: GATES });
    await waitsAt(task, 0);
    return task;
  }
  async function open(task, text) {
    await page.visit(`/tasks/${task.id}`);
    await page.shows(text);
    await sent();
  }
  /** Its second half comes only once `next` is on show and ready, which is the worst case. */
  async function slowDoubleClick(name, next) {
    await button(name).click();
    await page.shows(next);
    await button(name).hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  /** A click of its own, in the instant that `next` appears. */
  const clickOnSight = (name, next) =>
    page.evaluate(([name, next]) => {
      new MutationObserver((_, observer) => {
        if (!document.querySelector(".notice")?.textContent.includes(next)) return;
        observer.disconnect();
        [...document.querySelectorAll("button")].find((b) => b.textContent === name).click();
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    }, [name, next]);

  await t.step("a double click on Allow grants one permission", async () => {
    const asked = ["ls", "rm -r first", "rm -r second", "rm -r third"];
    app.scriptAgent(asked.map((permission) => ({ permission })));
    const task = await app.addTask({ steps: asked.map((_, at) => agent(`s${at}`, "Go")) });
    const waitsFor = async (text) => {
      await page.locator(".notice").getByText(text).waitFor();
      await button("Allow").waitFor();
      assert.deepEqual(await sent(), ["answer"]);
      assert.ok(JSON.stringify((await task.get()).pending_input).includes(text));
    };
    await open(task, "Allow");
    await button("Allow").dblclick({ delay: 60 });
    await waitsFor(asked[1]);
    await slowDoubleClick("Allow", asked[2]);
    await waitsFor(asked[2]);
    await clickOnSight("Allow", asked[3]);
    await page.push("Allow");
    await waitsFor(asked[3]);
    await task.act("cancel");
  });

  await t.step("a double click on Approve, or a held Enter, passes one gate", async () => {
    const task = await app.addTask({ steps: [0, 1, 2, 3, 4].map((at) => gate(`gate${at}`)) });
    const passedTo = async (index) => {
      await page.shows(`approval: gate${index}`);
      await button("Approve").waitFor();
      assert.deepEqual(await sent(), ["approve"]);
      assert.equal((await task.get()).current_step, index);
    };
    await open(task, "approval: gate0");
    await button("Approve").dblclick({ delay: 60 });
    await passedTo(1);
    await slowDoubleClick("Approve", "approval: gate2");
    await passedTo(2);
    await clickOnSight("Approve", "approval: gate3");
    await page.push("Approve");
    await passedTo(3);
    await button("Approve").focus();
    await page.keyboard.down("Enter");
    await page.shows("approval: gate4");
    await button("Approve").focus();
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await passedTo(4);
    page.assertClean();
  });

  await t.step("a page that missed the next gate cannot approve it", async () => {
    const task = await atGates();
    await open(task, "approval: design");
    const thaw = await page.freeze(task.path);
    await task.act("approve");
    await waitsAt(task, 1);
    await page.push("Approve");
    await page.shows(MOVED_ON);
    thaw();
    await page.shows("approval: release");
    await page.assertAccessible();
    assert.equal((await task.get()).current_step, 1);
  });

  await t.step("a dialog names its step, and decides no other", async () => {
    const task = await atGates();
    await open(task, "approval: design");
    for (const [at, action] of ["Reject", "Skip step"].entries()) {
      await page.getByLabel("More actions").click();
      await page.push(action);
      await task.act("approve");
      await page.shows(`approval: ${GATES[at + 1].id}`);
      await page.getByRole("heading", { name: `task ${task.id} at “${GATES[at].id}”` }).waitFor();
      await page.push(action);
      await page.getByRole("dialog").getByText(MOVED_ON).waitFor();
      await page.push("Never mind");
      await waitsAt(task, at + 1);
    }
  });

  await t.step("a retry of an earlier block is refused, and its edit kept", async () => {
    const task = await app.addTask({ steps: [command("build", "exit 3", { max_retries: 0 })] });
    await open(task, "Blocked");
    await page.getByLabel("More actions").click();
    await page.push("Retry with changes");
    await page.getByLabel("Command").fill("echo fixed");
    await task.act("retry");
    await task.reaches("blocked");
    await page.push("Retry");
    await page.shows(MOVED_ON);
    await page.assertAccessible();
    assert.deepEqual(await task.attempts(), ["failed", "failed"]);
    await open(task, "Blocked");
    await page.getByLabel("More actions").click();
    await page.push("Retry with changes");
    await page.push("Retry");
    await page.getByRole("log").getByText("fixed", { exact: true }).waitFor();
  });

  await t.step("a group's members and a check are edited, and the reviewer is told", async () => {
    const once = { max_retries: 0 };
    const steps = [
      command("lint", "exit 3", once),
      command("test", ":", { check: "false", ...once }),
    ];
    const task = await app.addTask({ steps: [{ id: "all", type: "parallel", steps }] });
    const field = (name) => page.getByRole("dialog").getByLabel(name, { exact: true });
    async function edit() {
      await page.getByLabel("More actions").click();
      await page.push("Retry with changes");
    }
    await open(task, "Blocked");
    await edit();
    await field("Command").fill("exit 0");
    await field("Step to edit").selectOption("test");
    assert.equal(await field("Check").inputValue(), "false");
    await field("Check").fill("true {{");
    await page.push("Retry");
    await page.locator("[data-field=check_override] [role=alert]").waitFor();
    await field("Check").fill("true");
    await page.keyboard.press("Escape");
    await edit();
    await page.push("Retry");
    await page.locator(".timeline").getByText("edited check").waitFor();
    await task.reaches("blocked");

    // The other member's edit has waited for its turn.
    await open(task, "Blocked");
    await edit();
    assert.equal(await field("Command").inputValue(), "exit 0");
    await page.push("Retry");
    await task.reaches("done");
    await page.locator(".timeline").getByText("edited command").waitFor();
    await page.getByRole("link", { name: "Review", exact: true }).click();
    await page.shows(/check of step "test" was edited in a retry\s+new: true\s+old: false/);
    page.assertClean(/status of 40[09]/);
  });

  await t.step("a tick on the board is for the gate that the task was at", async () => {
    const [moved, still] = [await atGates(), await atGates()];
    await page.visit("/");
    for (const { id } of [moved, still]) {
      await page.getByLabel(`Select task ${id}`, { exact: true }).check();
    }
    await moved.act("approve");
    await waitsAt(moved, 1);
    const row = page.locator(".task-row", { has: page.locator(`a[href$="/${moved.id}"]`) });
    await row.getByText("2/3 release").waitFor();
    await page.push("Approve");
    await page.shows(`#${moved.id}: Task ${moved.id} ${MOVED_ON}`);
    await waitsAt(still, 1);
    assert.equal((await moved.get()).current_step, 1);
  });

  await t.step("an answer to a chat's closed question is refused, and its text kept", async () => {
    const options = [{ label: "Yes", description: "It costs nothing" }];
    const asking = (question) => ({ questions: [{ question, options }] });
    app.scriptAgent([asking("Go on?")]);
    const chat = await startChat(app);
    const ask = async () => {
      await chat.send("Hello");
      return await chat.reaches("awaiting_input");
    };
    await ask();
    await page.visit(`/chats/${chat.id}`);
    await page.locator(".notice").getByRole("textbox").fill("Only on Tuesdays");
    await page.reload();
    await page.getByRole("radio", { name: "Yes It costs nothing" }).waitFor();
    const thaw = await page.freeze(chat.path);
    await chat.act("answer", { answers: { "Go on?": "Yes" } });
    await chat.reaches("idle");
    const { decision } = await ask();
    await page.push("Send answer");
    await page.shows(MOVED_ON);
    thaw();
    const unsent = page.locator(".notice", { hasText: "was not sent" }).getByText("Tuesdays");
    await unsent.waitFor();
    await page.reload();
    await unsent.waitFor();
    assert.equal(await page.locator(".notice").getByRole("textbox").inputValue(), "");
    assert.equal((await chat.get()).decision, decision);
    await page.assertAccessible();
    await chat.act("cancel");

    app.scriptAgent([{ permission: "rm -r build" }]);
    await ask();
    await page.getByLabel("Reason for a denial").fill("Use make");
    await page.push("Deny");
    await page.locator(".chat-answer .message").getByText("saying: Use make").waitFor();
    page.assertClean(/status of 409/);
  });
});
