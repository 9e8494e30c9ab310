import assert from "node:assert/strict";
import { startAsUser } from "./kit/unprivileged.ts";

Deno.test("with no daemon, doctor names a database that its user cannot write to", async () => {
  await using app = await startAsUser({});
  await app.crash();
  const problems = async () => JSON.parse((await app.cli(["doctor", "--json"])).stdout).problems;
  assert.deepEqual(await problems(), []);
  for (const [path, mode] of [[`${app.dataDir}/vincent.db`, 0o400], [app.dataDir, 0o500]]) {
    Deno.chmodSync(path, mode);
    const found = await problems();
    Deno.chmodSync(path, mode | 0o200);
    assert.match(found[0].message, /^the database is read-only: Permission denied/);
  }
});
