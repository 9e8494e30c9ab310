import { passNight } from "./kit/night.ts";
import { clearInBrowser } from "./web/morning.ts";

// One night serves both UIs: each step after the first begins with `app.morningAgain()`.
Deno.test("ten tasks survive a night with a daemon kill, and are cleared in the morning", async (t) => {
  await using app = await passNight();
  await t.step("in Chromium", async () => {
    await app.morningAgain();
    await clearInBrowser(app);
  });
});
