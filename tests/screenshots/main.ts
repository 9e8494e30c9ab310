// deno task screenshots [DIRECTORY]
// Makes the README's pictures or, in DIRECTORY, one of every page: light and dark, wide and narrow.
import { ROOT } from "../kit/program.ts";
import { launchBrowser, NARROW, WIDE } from "../real/kit/browser.ts";
import { startScene } from "./scene.ts";

await using app = await startScene();
await using browser = await launchBrowser();
const page = await browser.signIn(app, { reducedMotion: "reduce" });

/** Each page's address, and a text that shows once it has loaded. */
const PAGES = {
  board: ["/", "Measuring the hit rate"],
  review: [`/tasks/${app.tasks.awaiting_gate.id}/review`, "could charge twice"],
  new: ["/new?workflow=feature", "in parallel"],
  workflows: ["/workflows", "Built in"],
  workflow: ["/workflows/split-work", "storefront"],
  insights: ["/insights", "By agent"],
  settings: ["/settings", "max_parallel_tasks"],
  projects: ["/settings/projects", "storefront"],
  project: [`/settings/projects/${app.project.id}`, "Tasks at once"],
  daemon: ["/settings/daemon", "Backups"],
  doctor: ["/settings/doctor", "integrity"],
  ...Object.fromEntries(
    Object.entries(app.tasks).map(([state, { id }]) => [state, [`/tasks/${id}`, "Timeline"]]),
  ),
};

async function show(name) {
  await page.visit(PAGES[name][0]);
  await page.shows(PAGES[name][1]);
  await page.locator(".loading, .task-graph:empty").first().waitFor({ state: "detached" });
}

const [directory] = Deno.args;
if (directory) {
  for (const name of Object.keys(PAGES)) {
    await show(name);
    for (const colorScheme of ["light", "dark"]) {
      for (const size of [WIDE, NARROW]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize(size);
        const path = `${directory}/${name}-${colorScheme}-${size.width}.png`;
        await page.screenshot({ path, fullPage: true });
      }
    }
  }
} else {
  for (const [name, height] of [["board", 720], ["review", 800]]) {
    await page.setViewportSize({ width: 1100, height });
    await show(name);
    await page.screenshot({ path: `${ROOT}/docs/images/${name}.png` });
  }
}
page.assertClean();
