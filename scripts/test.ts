// deno task test [--real] [FILE | DIRECTORY | --deno-test-flag]...
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { openDatabase } from "../src/store/file/open.ts";
import { buildExecutable, EXECUTABLE } from "./build/executable.ts";
import { workDir } from "./command.ts";
import { deno, ROOT } from "./deno.ts";

const ELSEWHERE = /^tests[\\/](real|cluster|windows|fixtures)[\\/]/;
const BATCH = 6;

/** Modules that each import a few test files of one folder, since every module loads the kit anew. */
function writeBatches(into: string): string[] {
  const files = globSync("tests/**/*_test.ts", { cwd: ROOT }).filter((f) => !ELSEWHERE.test(f));
  const batches = Map.groupBy(files.sort(), (file) => {
    const place = files.filter((other) => dirname(other) === dirname(file)).indexOf(file);
    return `${dirname(file).replace(/\W/g, "-")}-${Math.floor(place / BATCH) + 1}.ts`;
  });
  return Array.from(batches, ([name, members]) => {
    const urls = members.map((file) => JSON.stringify(pathToFileURL(join(ROOT, file))));
    Deno.writeTextFileSync(join(into, name), urls.map((url) => `import ${url};\n`).join(""));
    return join(into, name);
  });
}

const real = Deno.args.includes("--real");
const extra = Deno.args.filter((arg) => arg !== "--real");
const hasPaths = extra.some((arg, i) => extra[i - 1] !== "--filter" && existsSync(arg));

await buildExecutable();
using work = workDir();
// One more than there are cores, since a test often waits for its daemon's timers or the disk.
const jobs = Deno.env.get("DENO_JOBS") ?? String(navigator.hardwareConcurrency + 1);
const env: Record<string, string> = { VINCENT_TEST_EXE: EXECUTABLE, DENO_JOBS: jobs };
if (real) {
  // Not a static import: tests are untyped, and this file is type-checked.
  const kit = await import(pathToFileURL(join(ROOT, "tests/real/kit/install.ts")).href);
  await kit.installAgents();
} else {
  env.VINCENT_TEST_DATABASE = join(work.path, "empty.db");
  openDatabase(env.VINCENT_TEST_DATABASE).close();
}

const modules = hasPaths ? [] : real ? ["tests/real"] : writeBatches(work.path);
const args = ["test", "-A", "--no-check", "--parallel", "--config", join(ROOT, "deno.json")];
Deno.exitCode = (await deno([...args, ...modules, ...extra], { env }).spawn().status).code;
