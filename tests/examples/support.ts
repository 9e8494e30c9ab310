import { startApp } from "../kit/app.ts";
import { ROOT } from "../kit/program.ts";

const BIN = `${ROOT}/tests/examples/bin`;

/** A title that would do harm, or arrive changed, if a shell read it as code. */
export const TITLE = 'Fix "sum" for $5 $(touch hacked) `id` it\'s';

/** Each example's text, by name. */
export const EXAMPLES = Object.fromEntries(
  [...Deno.readDirSync(`${ROOT}/examples`)].filter(({ isFile }) => isFile).map(({ name }) => [
    name.replace(/\.yaml$/, ""),
    Deno.readTextFileSync(`${ROOT}/examples/${name}`),
  ]),
);

/** What the scripted agent can do to the repository, whose `sum.sh` subtracts. */
export const WRITE_TEST = `echo '[ "$(sh sum.sh 2 3)" = 5 ]' > sum_test.sh`;
export const FIX = `echo 'echo $(($1 + $2))' > sum.sh`;
export const COMMIT = "git add -A && git commit -qm 'By the agent'";

/** A daemon that has the examples, stand-ins for Go and Cursor, and a project with an origin. */
export async function startExamples(agent, { workflows = EXAMPLES, files, env } = {}) {
  const app = await startApp({
    agent,
    workflows,
    files: { "sum.sh": "echo $(($1 - $2))\n", "README.md": "sum.sh multiplies\n", ...files },
    config: { agents: { cursor: { path: `${BIN}/cursor-agent` } } },
    env: { PATH: `${BIN}:${Deno.env.get("PATH")}`, ...env },
  });
  const origin = `${app.root}/origin.git`;
  app.git(["init", "-q", "--bare", origin]);
  app.git(["remote", "add", "origin", origin]);
  const lines = (args, cwd) => app.git(args, cwd).split("\n").filter(Boolean);
  return Object.assign(app, {
    origin,
    begin: (workflow, more) =>
      app.addTask({ workflow, title: TITLE, description: "2 and 3 make -1.", ...more }),
    /** The subjects of the task's commits, newest first. */
    subjects: (task) => lines(["log", "--format=%s", "main..HEAD"], task.worktree),
    committedFiles: (task) => lines(["diff", "--name-only", "main", "HEAD"], task.worktree),
    uncommitted: (task) => lines(["status", "--porcelain"], task.worktree),
    pushed: () => lines(["for-each-ref", "--format=%(refname:short) %(subject)"], origin),
    prompts: () => app.agentCalls().map((call) => call.prompt),
    noted: (name) => Deno.readTextFileSync(`${app.scratch}/${name}`),
  });
}

/** Waits for the task's gate, and returns what it shows. */
export async function gateOf(task) {
  await task.reaches("awaiting_gate");
  return (await task.steps()).find((run) => run.state === "running").result_summary;
}

export async function approve(task) {
  await task.reaches("awaiting_gate");
  await task.act("approve");
  return task.reaches("done");
}
