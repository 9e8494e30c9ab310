import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { scratchDir } from "../kit/files.ts";
import { connectMcp } from "../kit/mcp.ts";
import { command } from "../kit/steps.ts";

Deno.test("clearing the cache under a running daemon breaks nothing", async () => {
  using cache = scratchDir();
  await using app = await startApp({ env: { XDG_CACHE_HOME: `${cache.path}/all` } });
  const clear = () => {
    Deno.mkdirSync(`${cache.path}/all`, { recursive: true });
    Deno.removeSync(`${cache.path}/all`, { recursive: true });
  };

  clear();
  assert.match(await (await app.fetch("/ui/")).text(), /<!doctype html>/i);
  clear();
  await using client = await connectMcp(app);
  assert.equal(
    (await client.ok("doctor", { query: { probe: false } })).database.integrity_check,
    "ok",
  );
  // The daemon has put the program back, but not its runtime.
  const task = await app.addTask({ steps: [command("a", "vincent status Working")] });
  await task.reaches("done");
  assert.equal((await task.steps())[0].status_message, "Working");
});
