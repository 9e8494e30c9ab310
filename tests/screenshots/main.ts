// deno task screenshots [DIRECTORY]
// Makes the README's pictures or, in DIRECTORY, one of every page: light and dark, wide and narrow.
import { ROOT } from "../kit/program.ts";
import { launchBrowser } from "../real/kit/browser.ts";
import { pictureEveryPage, readmePages, show } from "./pages.ts";
import { addTheRest, startScene } from "./scene.ts";

await using app = await startScene();
await using browser = await launchBrowser();
const page = await browser.signIn(app, { reducedMotion: "reduce" });

const [directory] = Deno.args;
if (directory) {
  await pictureEveryPage(page, app, await addTheRest(app), directory);
} else {
  for (const [name, height] of [["board", 760], ["review", 800]]) {
    await page.setViewportSize({ width: 1100, height });
    await show(page, readmePages(app)[name]);
    await page.screenshot({ path: `${ROOT}/docs/images/${name}.png` });
  }
}
page.assertClean();
