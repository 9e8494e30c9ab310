// A page is its address, and a text that shows once it has loaded.
import assert from "node:assert/strict";
import { ROOT } from "../kit/program.ts";
import { NARROW, WIDE } from "../real/kit/browser.ts";

export const readmePages = (app) => ({
  board: ["/", "Measuring the hit rate"],
  review: [`/tasks/${app.tasks.awaiting_gate.id}/review`, "could charge twice"],
});

const everyPage = (app, { tried, chat, trigger }) => ({
  ...readmePages(app),
  ...Object.fromEntries(
    Object.entries(app.tasks).map(([state, { id }]) => [state, [`/tasks/${id}`, "Timeline"]]),
  ),
  new: ["/new?workflow=feature", "in parallel"],
  compare: [`/tasks/${tried.id}/compare`, "Pick"],
  chats: ["/chats", "Lost orders"],
  chat: [`/chats/${chat.id}`, "tries five times"],
  changes: [`/chats/${chat.id}/changes`, "files changed"],
  workflows: ["/workflows", "Built in"],
  workflow: ["/workflows/split-work", "storefront"],
  triggers: ["/triggers", trigger.id],
  trigger: [`/triggers/${trigger.id}`, "issue-43"],
  insights: ["/insights", "By agent"],
  settings: ["/settings", "max_parallel_tasks"],
  projects: ["/settings/projects", "storefront"],
  project: [`/settings/projects/${app.project.id}`, "Tasks at once"],
  daemon: ["/settings/daemon", "Backups"],
  doctor: ["/settings/doctor", "integrity"],
});

export async function show(page, [address, text]) {
  await page.visit(address);
  await page.shows(text);
  await page.locator(".loading, .task-graph:empty").first().waitFor({ state: "detached" });
}

export async function pictureEveryPage(page, app, rest, directory) {
  const pages = everyPage(app, rest);
  assertEveryRoute(Object.values(pages).map(([address]) => app.url + address));
  for (const name of Object.keys(pages)) {
    await show(page, pages[name]);
    for (const size of [NARROW, WIDE]) {
      await page.setViewportSize(size);
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        const path = `${directory}/${name}-${colorScheme}-${size.width}.png`;
        await page.screenshot({ path, fullPage: true });
      }
    }
  }
}

/** The routes are read as text, as their pages load only in a browser. */
function assertEveryRoute(urls) {
  const source = Deno.readTextFileSync(`${ROOT}/src/web/routes.ts`);
  const routes = [...source.matchAll(/path: "(.*?)"/g)].map(([, pathname]) => pathname);
  assert.ok(routes.length > 0);
  const missing = routes.filter((pathname) =>
    !urls.some((url) => new URLPattern({ pathname }).test(url))
  );
  assert.deepEqual(missing, [], "these pages have no picture");
}
