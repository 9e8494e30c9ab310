// deno task test [--real] [FILE | DIRECTORY | --deno-test-flag]...
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { openDatabase } from "../src/store/file/open.ts";
import { buildExecutable, EXECUTABLE } from "./build/executable.ts";
import { workDir } from "./command.ts";
import { deno, ROOT } from "./deno.ts";

const real = Deno.args.includes("--real");
const extra = Deno.args.filter((arg) => arg !== "--real");
const hasPaths = extra.some((arg, i) => extra[i - 1] !== "--filter" && existsSync(arg));
const everything = real
  ? ["tests/real"]
  : ["tests", "--ignore=tests/real,tests/cluster,tests/windows,tests/fixtures"];

await buildExecutable();
if (real) {
  // Not a static import: tests are untyped, and this file is type-checked.
  const kit = await import(pathToFileURL(join(ROOT, "tests/real/kit/install.ts")).href);
  await kit.installAgents();
}

const args = ["test", "-A", "--no-check", "--parallel", ...hasPaths ? [] : everything, ...extra];
// One more than there are cores, since a test often waits for its daemon's timers or the disk.
const jobs = Deno.env.get("DENO_JOBS") ?? String(navigator.hardwareConcurrency + 1);
using work = workDir(dirname(EXECUTABLE));
const database = join(work.path, "empty.db");
openDatabase(database).close();
const env = { VINCENT_TEST_EXE: EXECUTABLE, VINCENT_TEST_DATABASE: database, DENO_JOBS: jobs };
Deno.exitCode = (await deno(args, { env }).spawn().status).code;
