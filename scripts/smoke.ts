// deno task smoke EXECUTABLE [--version X.Y.Z]
// One task through a built vincent. Unlike the tests it needs no sh, so it can run on Windows.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { parseVersion } from "../src/base/version.ts";
import { main, run, workDir } from "./command.ts";

const WORKFLOW = `name: smoke
steps:
  - id: commit
    type: command
    run: git commit --allow-empty -m smoke
`;

/** What Windows and its shells cannot do without. */
const INHERITED = ["PATH", "PATHEXT", "SystemRoot", "ComSpec", "TEMP", "TMP"];

await main(async () => {
  const options = { version: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args: Deno.args, options, allowPositionals: true });
  if (positionals.length !== 1) throw new Error("name the executable to test");
  const executable = resolve(positionals[0]!);
  using home = workDir();
  const place = { cwd: join(home.path, "repo"), env: furnish(home.path), clearEnv: true };
  const git = (...args: string[]) => run(["git", ...args], place);
  const vincent = (...args: string[]) => run([executable, ...args], place);

  const { version } = JSON.parse(await vincent("version", "--json"));
  if (values.version && version !== parseVersion(values.version)?.text) {
    throw new Error(`the executable says that it is ${version}, not ${values.version}`);
  }
  await git("init", "-b", "main");
  await git("commit", "--allow-empty", "-m", "first");
  await vincent("daemon", "start");
  try {
    await vincent("project", "add", ".");
    await vincent("task", "add", "--title", "Smoke", "--workflow", "smoke");
    await vincent("task", "wait", "1", "--timeout", "2m");
    const subject = (await git("log", "-1", "--format=%s", "vincent/1-smoke")).trim();
    if (subject !== "smoke") throw new Error(`the task's branch ends in "${subject}"`);
  } finally {
    await vincent("daemon", "stop");
  }
  console.log(`vincent ${version} ran a task to its end`);
});

/** Sets up an installation that finds none of this machine's agents, and gives its environment. */
function furnish(home: string): Record<string, string> {
  const config = join(home, "config");
  Deno.mkdirSync(join(config, "workflows"), { recursive: true });
  Deno.mkdirSync(join(home, "repo"));
  const absent = ["claude", "codex", "cursor", "pi", "gemini", "opencode", "copilot", "qwen"].map((
    name,
  ) => [name, { path: join(home, name) }]);
  const settings = JSON.stringify({ agents: Object.fromEntries(absent) });
  Deno.writeTextFileSync(join(config, "config.yaml"), settings);
  Deno.writeTextFileSync(join(config, "workflows", "smoke.yaml"), WORKFLOW);
  Deno.writeTextFileSync(
    join(home, ".gitconfig"),
    "[user]\nname = Test\nemail = test@example.com\n",
  );
  const inherited = INHERITED.map((name) => [name, Deno.env.get(name)]).filter(([, set]) => set);
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    USERPROFILE: home,
    VINCENT_CONFIG_DIR: config,
    VINCENT_DATA_DIR: join(home, "data"),
  };
}
