// deno task test:windows [--deno-test-flag]...
// On Windows it tests the compiled executable. On Linux it tests the bundle under Wine.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./build/bundle.ts";
import { buildExecutable, EXECUTABLE } from "./build/executable.ts";
import { stampOf } from "./build/stamp.ts";
import { main, run, workDir } from "./command.ts";
import { deno, ROOT } from "./deno.ts";

const TEST = ["test", "-A", "--no-check"];
const FILE = join(ROOT, "tests/windows/main_test.ts");
const WINE = join(ROOT, ".cache/wine");

await main(async () => {
  const passed = await (Deno.build.os === "windows" ? natively() : underWine());
  if (!passed) throw new Error("the tests failed");
});

async function natively(): Promise<boolean> {
  await buildExecutable();
  const env = { VINCENT_TEST_EXE: EXECUTABLE };
  return (await deno([...TEST, FILE, ...Deno.args], { env }).spawn().status).success;
}

async function underWine(): Promise<boolean> {
  const wine = ["sh", join(ROOT, "tests/windows/wine/wine.sh"), WINE] as const;
  await run([...wine, "setup", Deno.version.deno]);
  await fillStage(join(WINE, "prefix/drive_c/stage"));
  const log = join(WINE, "test.log");
  const test = ["C:\\bin\\deno.exe", ...TEST, "--no-config", "C:\\stage\\tests\\kit\\bundled.js"];
  const args = ["-c", '"$@" </dev/null >"$0" 2>&1', log, ...wine, "run", ...test, ...Deno.args];
  const { success } = await new Deno.Command("sh", { args }).spawn().status;
  await new Deno.Command("sh", { args: [...wine.slice(1), "stop"] }).spawn().status;
  const output = Deno.readTextFileSync(log);
  console.log(output);
  return success && /^ok \| [1-9]/m.test(output);
}

/** Deno fetches no package there, so all is bundled. The kit takes the stage for the project's root. */
async function fillStage(stage: string): Promise<void> {
  rmSync(stage, { recursive: true, force: true });
  using work = workDir();
  cpSync((await bundle(work.path, stampOf({}))).dir, join(stage, "app"), { recursive: true });
  for (const path of ["tests/kit/bin", "tests/kit/scripted-claude.js", "tests/windows/tool.js"]) {
    cpSync(join(ROOT, path), join(stage, path), { recursive: true });
  }
  const output = join(stage, "tests/kit/bundled.js");
  await run([Deno.execPath(), "bundle", "--output", output, FILE], { cwd: ROOT });
}
