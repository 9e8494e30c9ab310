import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { command, gate, release, waitFor } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

Deno.test("who gets in", async (t) => {
  await using app = await startApp();
  await using browser = await launchBrowser();
  const { url } = await app.ok("POST", "/v1/web/codes");
  const page = await browser.open(app);
  await page.goto(url);
  await page.shows("No tasks yet");

  await t.step(
    "a used address is refused, but does not sign out the browser that used it",
    async () => {
      const stranger = await browser.open(app);
      await stranger.goto(url);
      await stranger.shows("already used or has expired");
      await stranger.assertAccessible();
      await stranger.visit("/tasks/1");
      await stranger.shows("This browser is not signed in");
      await stranger.close();

      await page.goto("about:blank");
      await page.goto(url);
      await page.shows("No tasks yet");
    },
  );

  await t.step("a page on another local port can read nothing, and frame nothing", async () => {
    await using neighbour = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      () =>
        new Response(`<iframe src="${app.url}/ui/"></iframe>`, {
          headers: { "content-type": "text/html" },
        }),
    );
    const tab = await page.context().newPage();
    await tab.goto(`http://127.0.0.1:${neighbour.addr.port}/`);
    const { code } = await app.ok("POST", "/v1/web/codes");
    const got = await tab.evaluate(async ([daemon, token, code]) => {
      const read = (path, init) => fetch(daemon + path, init).then(() => "read", () => "refused");
      return [
        localStorage.length,
        document.cookie,
        await read("/v1/health"),
        await read("/ui/app.js"),
        await read("/v1/tasks", { credentials: "include" }),
        await read("/v1/tasks", { headers: { authorization: `Bearer ${token}` } }),
        await read("/v1/web/sessions", {
          method: "POST",
          body: new Blob([JSON.stringify({ code })]),
        }),
      ];
    }, [app.url, app.token, code]);
    assert.deepEqual(got, [0, "", ...Array(5).fill("refused")]);
    assert.match(tab.frames()[1].url(), /^chrome-error:/);
    await tab.close();
  });

  const count = (id, ...stages) => command(id, stages.join("; "));
  const counting = await app.addTask({
    steps: [{
      id: "both",
      type: "loop",
      count: 1,
      steps: [
        count("first", "seq 1 2", waitFor("a"), "seq 3 4", waitFor("b"), "seq 5 6", waitFor("c")),
        count("second", "seq 7 9", waitFor("never")),
      ],
    }],
  });
  /** Waits for the last of `lines`, which must then be all the numbers on show. */
  async function prints(tab, ...lines) {
    const log = tab.getByRole("log");
    await log.getByText(String(lines.at(-1)), { exact: true }).waitFor();
    assert.deepEqual((await log.getByText(/^\d+$/).allTextContents()).map(Number), lines);
  }
  const tabs = [page];

  await t.step("more tabs than a browser has connections all stay live", async () => {
    await page.context().addInitScript(() => {
      // They are like a Safari that cannot iterate over a stream.
      delete ReadableStream.prototype[Symbol.asyncIterator];
      globalThis.WebSocket = class extends WebSocket {
        constructor(...args) {
          super(...args);
          globalThis.socket = this;
        }
      };
    });
    await page.clock.install();
    await page.visit(`/tasks/${counting.id}`);
    while (tabs.length < 10) {
      // Tabs opened this way share a process, which is quicker.
      const [tab] = await Promise.all([
        page.waitForEvent("popup"),
        page.evaluate("void open(location.href)"),
      ]);
      tabs.push(tab);
    }
    for (const tab of tabs) await prints(tab, 1, 2);
    release(app, "a");
    await app.addTask({ title: "Seen by all", steps: [gate("look")] });
    for (const tab of tabs) {
      await prints(tab, 1, 2, 3, 4);
      await tab.getByRole("link", { name: "Board 1" }).waitFor();
    }
    // The last one opened holds the event stream, so another must take it over.
    for (const tab of tabs.slice(1).reverse()) await tab.close();
  });

  await t.step(
    "output is not polled for, and a broken socket loses and repeats nothing",
    async () => {
      // Once the page has reloaded what it must for its new event stream, it has no more to ask.
      await app.ok("POST", `${counting.path}/steps/first/status`, { message: "Counting" });
      await page.shows("Counting");
      const asked = [];
      const note = (request) => asked.push(new URL(request.url()).pathname);
      page.on("request", note);
      await page.evaluate("socket.close()");
      release(app, "b");
      await prints(page, 1, 2, 3, 4, 5, 6);
      assert.deepEqual(asked.splice(0).filter((path) => path.endsWith("/transcript")), []);
      for (let minute = 0; minute < 8; minute++) {
        await page.clock.fastForward(60_000);
        await page.evaluate("fetch('/v1/health')");
      }
      page.off("request", note);
      assert.ok(asked.filter((path) => path === counting.path).length <= 1, String(asked));

      // No durable event says that a loop's next member has begun.
      release(app, "c");
      await prints(page, 7, 8, 9);
      await page.visit("/");
      await app.addTask({ title: "Seen by one", steps: [gate("look")] });
      await page.shows("Seen by one");
    },
  );

  await t.step(
    "a stopped daemon is announced, and its successor asks for a new sign-in",
    async () => {
      await app.stop();
      await page.shows("The daemon is not answering");
      await page.shows("Seen by all");
      app.configure({ listen: new URL(app.url).host });
      await app.start();
      await page.shows("The daemon has restarted");

      await page.goto((await app.ok("POST", "/v1/web/codes")).url);
      await page.shows("Seen by all");
      await page.getByText("The daemon is not answering").waitFor({ state: "detached" });
      const [, interrupted] = await counting.steps();
      await page.visit(`/tasks/${counting.id}?run=${interrupted.id}`);
      await prints(page, 7, 8, 9);
      page.assertClean(/^Failed to load resource/);
    },
  );
});
