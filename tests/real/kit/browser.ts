import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { which } from "../../../src/process/which.ts";

export const WIDE = { width: 1280, height: 800 };
export const NARROW = { width: 380, height: 760 };

/** Chromium calls its makers when idle. With these it does not try, and no name resolves. */
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-domain-reliability",
  "--disable-sync",
  "--no-pings",
  // These three have no switch to turn them off, so they get an address that is no server's.
  "--autofill-server-url=data:,",
  "--component-updater=url-source=data:,",
  `--gaia-config-contents=${JSON.stringify({ urls: { list_accounts_url: { url: "data:," } } })}`,
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** There is no graphics card, and imitating one takes much of a test's time. */
const NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"];

/** Debian's Chromium without its windows and toolbars, in a scratch home. */
export async function launchBrowser() {
  const PATH = Deno.env.get("PATH");
  const executablePath = Deno.env.get("CHROMIUM") ?? which("chromium-headless-shell", { PATH });
  assert.ok(executablePath, "install chromium-headless-shell, or name any Chromium in CHROMIUM");
  const HOME = Deno.makeTempDirSync({ prefix: "vincent-test-browser-" });

  const args = [...OFFLINE, ...NO_GPU];
  const browser = await chromium.launch({ executablePath, args, env: { PATH, HOME } });
  return {
    /** A fresh profile with one tab, not signed in. `options` are Playwright's, for a context. */
    open: async (app, options) =>
      tabIn(await browser.newContext({ viewport: WIDE, reducedMotion: "reduce", ...options }), app),
    /** The same, signed in and at the board. */
    async signIn(app, options) {
      const page = await this.open(app, options);
      await page.goto((await app.ok("POST", "/v1/web/codes")).url);
      await page.getByRole("heading", { name: "Board" }).waitFor();
      return page;
    },
    async [Symbol.asyncDispose]() {
      await browser.close();
      await Deno.remove(HOME, { recursive: true });
    },
  };
}

/** A Playwright page with a few more methods. */
async function tabIn(context, app) {
  const page = await context.newPage();
  page.setDefaultTimeout(Number(Deno.env.get("BROWSER_PATIENCE_MS") ?? 60_000));
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== app.url) faults.push(`a request to ${request.url()}`);
  });
  return Object.assign(page, {
    visit: (path) => page.goto(`${app.url}/ui${path}`),
    /** Waits until the text is on show. */
    shows: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    /** Clicks the button of exactly that name: in the dialog, if one is open. */
    async push(name) {
      const scope = await page.locator("dialog[open]").count() ? page.getByRole("dialog") : page;
      await scope.getByRole("button", { name, exact: true }).click();
    },
    /** Keeps the tab from reading `path` anew, as if it slept, until the result is called. */
    async freeze(path) {
      const { promise, resolve } = Promise.withResolvers();
      await page.route((url) => url.pathname === path, async (route) => {
        if (route.request().method() === "GET") await promise;
        // The page may have given up on the request by now.
        await route.continue().catch(() => {});
      });
      return resolve;
    },
    /** Since the last call: no request to another origin, and no console error but `expected`. */
    assertClean(expected) {
      assert.deepEqual(faults.splice(0).filter((fault) => !expected?.test(fault)), []);
    },
    /** Axe finds nothing serious, wide in light or narrow in dark, and neither scrolls sideways. */
    async assertAccessible() {
      if (!await page.evaluate("'axe' in window")) await page.evaluate(axe.source);
      for (const [colorScheme, size] of [["dark", NARROW], ["light", WIDE]]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize(size);
        assert.deepEqual(await seriousFindings(page), [], `${page.url()} in ${colorScheme}`);
        const width = await page.evaluate("document.documentElement.scrollWidth");
        assert.equal(width, size.width, `${page.url()} scrolls sideways`);
      }
    },
  });
}

async function seriousFindings(page) {
  // Naming every node that passed, and sending it back, would take a third of the time.
  const options = { resultTypes: ["violations"], preload: false, selectors: false };
  const violations = await page.evaluate(
    async (options) => (await globalThis.axe.run(options)).violations,
    options,
  );
  return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
