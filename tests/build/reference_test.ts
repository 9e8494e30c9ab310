import assert from "node:assert/strict";
import { deno, ROOT } from "../../scripts/deno.ts";

Deno.test("the command reference is what the help says", async () => {
  const { success, stdout, stderr } = await deno(["run", "-A", "scripts/reference.ts"]).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  const help = new TextDecoder().decode(stdout);
  assert.match(help, /### vincent task add\n\n```text\nUsage: vincent task add .*--title/s);
  assert.ok(
    help === Deno.readTextFileSync(`${ROOT}/docs/reference/cli-reference.md`),
    "docs/reference/cli-reference.md is out of date. Run: deno task reference",
  );
});
