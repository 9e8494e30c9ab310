import { passNight } from "./kit/night.ts";

// One night serves both UIs: each step after the first begins with `app.morningAgain()`.
Deno.test("ten tasks survive a night with a daemon kill, and are cleared in the morning", async (t) => {
  await using app = await passNight();
  await t.step("the morning can be put back", async () => {
    await app.morningAgain();
    await app.task(10).blocks("check_failed");
  });
});
