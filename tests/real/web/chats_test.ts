import assert from "node:assert/strict";
import { run } from "../../delegation/support.ts";
import { startApp } from "../../kit/app.ts";
import { openChat, startChat } from "../../kit/chat.ts";
import { gate } from "../../kit/steps.ts";
import { launchBrowser, NARROW, WIDE } from "../kit/browser.ts";
import { assertInert, MARKUP } from "../kit/markup.ts";

const ANSWER =
  "`loadCart` reads **each row twice**:\n\n```ts\nawait db.get(id);\n```\n\n- a\n\n|b|\n|-|\n|1|\n\n";

const TURNS = [
  { when: "agent-result", say: "The survey is in." },
  { when: "Where", run: "touch notes", say: ANSWER + MARKUP, cost: 0.31 },
  { when: "Choose", questions: [{ question: "Which store?", options: [{ label: "Redis" }] }] },
  { when: "Measure", hang: true },
  { when: "Break", error: "The prompt was refused" },
  { when: "Scribble", run: "touch scribble" },
];

Deno.test("chats in the browser", async (t) => {
  await using app = await startApp({ agent: TURNS, workflows: { wait: [gate("look")] } });
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const box = page.getByRole("textbox", { name: "Message" });
  const state = (label) => page.locator(".page-lead").getByText(label, { exact: true }).waitFor();
  async function say(message) {
    await box.fill(message);
    await page.push("Send");
    await page.getByRole("article").getByText(message).first().waitFor();
  }

  await t.step("one is started and spoken to by keyboard, and markup stays text", async () => {
    await page.getByRole("link", { name: "Chats" }).click();
    await page.shows("No open chats");
    await page.keyboard.press("c");
    await page.locator("dialog input:focus").waitFor();
    await page.keyboard.type("Plan the cache\n");
    await page.getByRole("heading", { name: "Plan the cache" }).waitFor();
    await page.locator("textarea:focus").waitFor();
    await page.keyboard.type("Where do we read the same row twice?");
    await page.keyboard.press("Control+Enter");
    await state("Idle");
    await page.locator(".message pre", { hasText: "await db.get(id);" }).waitFor();
    await page.locator(".message").getByRole("cell", { name: "1" }).waitFor();
    await assertInert(page);
    await page.getByRole("article").getByText("$0.31").waitFor();
    assert.equal(await box.inputValue(), "");
  });

  await t.step("a turn's activity has an address, and a draft outlives the page", async () => {
    await page.push("Activity");
    await box.fill("Half a thought");
    await page.reload();
    await page.getByRole("log").getByText(MARKUP).waitFor();
    assert.equal(await box.inputValue(), "Half a thought");
    await page.push("Hide activity");
  });

  await t.step("a failure is told, a question answered and a turn stopped", async () => {
    await say("Break something");
    await page.locator(".notice").getByText("The prompt was refused").waitFor();
    await say("Choose a store");
    await page.getByLabel("Redis").check();
    await page.waitForFunction(() => document.title.startsWith("(1) Plan"));
    await page.getByRole("link", { name: "Chats 1 waiting" }).waitFor();
    await page.setViewportSize(NARROW);
    assert.ok((await page.locator(".composer-status .hint").boundingBox()).height < 40);
    await page.assertAccessible();
    await page.push("Send answer");
    await state("Idle");
    await page.getByLabel("Turn 3").locator(".message", { hasText: "Redis" }).waitFor();
    await say("Measure it");
    // A turn that is stopped before its agent starts has no transcript to show.
    await app.agentCall(4);
    await page.push("Stop the turn");
    await page.shows("You stopped this turn");
  });

  await t.step("a subagent is listed under its chat, and takes messages while busy", async () => {
    const { id } = await run(app, "Measure the hit rate", { coordinator: "chat:1", title: MARKUP });
    await page.getByRole("link", { name: MARKUP }).click();
    await state("Running");
    await box.fill("Then the misses");
    await page.push("Queue");
    await page.shows("1 message queued");
    assert.equal((await app.ok("GET", `/v1/chats/${id}`)).chat.queued_messages, 1);
    await page.getByRole("link", { name: "Chats" }).click();
    await page.shows("subagent of chat c1");
    await assertInert(page);
    await page.assertAccessible();
  });

  await t.step("a subagent's report is not shown as the user's words", async () => {
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await run(app, "Scribble a survey", { coordinator: "chat:1" });
    await page.getByText("vincent delivered 1 subagent report").click();
    await page.shows("<status>completed</status>");
    await page.getByLabel("Turn 5").locator(".message", { hasText: "The survey is in" }).waitFor();
    assert.equal(await page.locator(".chat-prompt").count(), 4);
    await page.assertAccessible();
  });

  await t.step("a hand-off makes a task of the worktree", async () => {
    await page.push("Hand off");
    await page.getByLabel("Description").fill("Use Redis");
    await page.getByLabel("Workflow").selectOption("wait");
    await page.assertAccessible();
    await page.push("Start the task");
    await page.waitForURL(/tasks\/\d+$/);
    const task = app.task(Number(page.url().split("/").at(-1)));
    const { description, worktree_path } = await task.reaches("awaiting_gate");
    assert.equal(description, "Use Redis");
    assert.ok(Deno.statSync(`${worktree_path}/notes`).isFile);

    await page.visit(`/chats/${(await openChat(task)).id}`);
    await page.push("Close the chat");
    await page.push("Close the chat");
    await page.waitForURL(/tasks\/\d+$/);
    assert.ok(!(await task.get()).open_chat_id);
    page.assertClean();
  });

  await t.step("earlier turns appear above where one was reading", async () => {
    const chat = await startChat(app, { title: "A long title. ".repeat(30) });
    const turn = await chat.say("Again");
    // Sixty real turns would take a minute.
    const turns = Array.from({ length: 60 }, (_, at) => ({ ...turn, id: at + 1, seq: at + 1 }));
    const json = { chat: await chat.get(), turns };
    await page.route(app.url + chat.path, (route) => route.fulfill({ json }));
    await page.visit(`/chats/${chat.id}`);
    await page.push("Show 20 earlier turns");
    await page.getByLabel("Turn 21").waitFor();
    const top = await page.locator("[aria-label='Turn 41']:focus").evaluate(async (turn) => {
      await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
      return turn.getBoundingClientRect().top;
    });
    assert.ok(top > 0 && top < WIDE.height, `it is at ${top}`);
    assert.ok((await page.locator(".page-head").boundingBox()).height < 100);
    await page.unrouteAll();
  });

  await t.step("archiving asks again before it loses work; then it can be deleted", async () => {
    const chat = await startChat(app);
    await chat.say("Scribble");
    await page.visit(`/chats/${chat.id}`);
    await page.push("Archive");
    await page.push("Archive");
    await page.getByLabel("Throw away what only the worktree has").check();
    assert.equal((await chat.get()).state, "idle");
    await page.push("Archive");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.push("Delete");
    await page.push("Delete");
    await page.shows("Handed off");
    await page.goBack();
    await page.shows("There is no such chat");
    await page.visit("/chats?show=ended&page=3");
    await page.shows("Handed off");
    page.assertClean(/status of 40[49]/);
  });

  await t.step("one is found by its words, and lands from its diff", async () => {
    const chat = await startChat(app, { title: "Jot it down" });
    await chat.say("Scribble a <b>zeppelin</b>");
    await page.visit("/");
    await page.getByRole("searchbox").fill("zeppel");
    await page.locator(".search-hit mark", { hasText: "zeppelin" }).waitFor();
    await page.shows("Scribble a <b>zeppelin</b>");
    await page.assertAccessible();
    await page.getByRole("link", { name: /Jot it down/ }).click();
    await page.getByRole("link", { name: "Review and land" }).click();
    await page.shows("1 file changed");
    Deno.writeTextFileSync(`${chat.worktree}/late`, "x\n");
    await page.push("Land");
    await page.push("Land");
    await page.shows("has changed since it was shown");

    await page.keyboard.press("Escape");
    await page.shows("2 files changed");
    await page.push("Land");
    await page.shows("No check will run: no check is known");
    await page.push("Land");
    await page.shows(/Landed on main/);

    assert.match(app.git(["ls-tree", "--name-only", "main"]), /late\nscribble/);
  });
});
