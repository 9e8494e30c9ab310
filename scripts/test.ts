// deno task test [--real] [FILE | DIRECTORY | --deno-test-flag]...
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildExecutable, EXECUTABLE } from "./build/executable.ts";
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
const env = { VINCENT_TEST_EXE: EXECUTABLE, DENO_JOBS: jobs };
const { code } = await deno(args, { env }).spawn().status;
Deno.exit(code);
