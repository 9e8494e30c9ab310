// deno run -A scripts/upgrade/fixture.ts EXECUTABLE RELEASE
// Keeps an installation that a released build was killed in, for later builds to carry on with.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { main, run } from "../command.ts";
import { ROOT } from "../deno.ts";
import { recordAnswers } from "./answers.ts";
import { Release } from "./release.ts";
import { fill } from "./story.ts";

/** The fixture records this path, so it must say nothing about who made it. */
const NEUTRAL_ROOT = "/tmp/vincent-fixture";

const KEPT = ["data", "config", "repo", "library", "manual", "agent/turns.json"];
/** The log names the programs of this machine, and the rest is made anew or not needed. */
const LEFT_OUT = ["data/logs", "data/token", "data/vincent.db-reserve", "*.sample"];

await main(async () => {
  const [program, name] = Deno.args;
  if (!program || !name) throw new Error("give the released executable, and the release's name");
  const target = join(ROOT, "tests/fixtures/installations", name);
  if (existsSync(target)) throw new Error(`${target} exists, and a fixture is never rewritten`);

  Deno.mkdirSync(NEUTRAL_ROOT);
  await using app = new Release(resolve(program), NEUTRAL_ROOT);
  await fill(app);
  const answers = await recordAnswers(app);

  Deno.mkdirSync(target, { recursive: true });
  Deno.writeFileSync(join(target, "answers.json.gz"), gzipSync(JSON.stringify(answers, null, 1)));
  await app.vincent("daemon", "backup", join(target, "backup.tar.gz"));
  await app.crash();
  await run([
    "tar",
    ...["--owner=0", "--group=0", "--numeric-owner"],
    ...LEFT_OUT.map((pattern) => `--exclude=${pattern}`),
    ...["-czf", join(target, "installation.tar.gz"), ...KEPT],
  ], { cwd: app.root });
  console.log(`Wrote ${target}`);
});
