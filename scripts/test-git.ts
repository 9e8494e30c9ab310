// deno task test:git [PROGRAM]...
// Runs the tests that lean on git with each program as `git`: by default the oldest and the newest.
import { join } from "node:path";
import { which } from "../src/process/which.ts";
import { deno } from "./deno.ts";

const SCENARIOS = ["landing", "lifecycle", "night", "repositories"];
const TESTS = ["tests/git", ...SCENARIOS.map((name) => `tests/scenarios/${name}`)];

let hasFailed = false;
for (const name of Deno.args.length > 0 ? Deno.args : ["old-git", "new-git"]) {
  const program = which(name, Deno.env.toObject());
  if (!program) throw new Error(`There is no ${name}. \`.ci/run\` installs it; or name a git.`);
  console.log(`==> ${program}`);
  const directory = await Deno.makeTempDir({ prefix: "vincent-git-" });
  await Deno.symlink(program, join(directory, "git"));
  const env = { PATH: `${directory}:${Deno.env.get("PATH")}` };
  const { success } = await deno(["run", "-A", "scripts/test.ts", ...TESTS], { env }).spawn()
    .status;
  await Deno.remove(directory, { recursive: true });
  hasFailed ||= !success;
}
Deno.exit(hasFailed ? 1 : 0);
