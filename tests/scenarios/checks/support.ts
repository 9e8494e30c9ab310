import { writeFile } from "../../kit/installation.ts";
import { startApp } from "../../kit/app.ts";

export const PROJECT = ".vincent/project.yaml";
export const CHECK = 'check: test ! -e broken || { echo "FAILED, it is broken"; exit 1; }\n';

export const BREAK = { run: "touch broken" };
export const FIX = { run: "rm broken && touch fixed" };
export const WORK = { run: "echo x >> work" };

export const PACKAGE = {
  "package.json": JSON.stringify({ scripts: { test: "sh test.sh" } }),
  "package-lock.json": "{}",
  "test.sh": "test -e node_modules/dep && test ! -e broken\n",
};

/** A repository with a package.json, and an `npm` that notes its calls and does the least. */
export async function startWithNpm(agent, files = PACKAGE) {
  const bin = Deno.makeTempDirSync({ prefix: "vincent-npm-" });
  writeFile(
    `${bin}/npm`,
    `#!/bin/sh
echo "$1" >> "$SCRATCH/npm"
[ "$1" = test ] && exec sh test.sh
[ -e "$SCRATCH/offline" ] && { echo "no network" >&2; exit 1; }
grep -q '{}' package-lock.json || { echo "the lock file is out of date" >&2; exit 1; }
mkdir -p node_modules && touch node_modules/dep
`,
    0o755,
  );
  const app = await startApp({ agent, files, env: { PATH: `${bin}:${Deno.env.get("PATH")}` } });
  const dispose = app[Symbol.asyncDispose].bind(app);
  writeFile(`${app.scratch}/npm`, "");
  return Object.assign(app, {
    npmCalls: () => Deno.readTextFileSync(`${app.scratch}/npm`).split("\n").filter(Boolean),
    [Symbol.asyncDispose]: () => dispose().finally(() => Deno.remove(bin, { recursive: true })),
  });
}

/** Lands a done task, and gives it once that has ended either way. */
export async function land(app, task) {
  await app.cli(["task", "land", task.id]);
  return await task.get();
}
