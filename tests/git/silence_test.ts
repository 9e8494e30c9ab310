import assert from "node:assert/strict";
import { unlessSilent } from "../../src/git/remote/silence.ts";

Deno.test("a slow remote that lacks one branch is still asked for others", async () => {
  const ask = (job) => unlessSilent({ path: "/shop" }, { remote: "origin" }, job);
  const now = Date.now;
  const failSlowly = (message) =>
    assert.rejects(
      ask(() => {
        Date.now = () => now() + 4_000;
        throw new Error(message);
      }).finally(() => Date.now = now),
      { message },
    );
  await failSlowly("fatal: couldn't find remote ref refs/heads/gone");
  assert.equal(await ask(() => "fetched"), "fetched");
  await failSlowly("Connection timed out");
  await assert.rejects(ask(() => "fetched"), /origin is not asked again/);
});
