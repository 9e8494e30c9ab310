import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { launch, PROGRAM } from "../kit/program.ts";
import { agent, command, gate, release, waitFor } from "../kit/steps.ts";
import { lines, output, prints, refusal } from "./expect.ts";

Deno.test("task add sends its flags, and ls lists the result", async () => {
  await using app = await startApp();
  assert.equal(
    await output(app, ["task", "ls"]),
    "ID  STATE  PROJECT  WORKFLOW  STEP  COST  BRANCH  TITLE\n",
  );
  const add = ["task", "add", "--title", "Fix login", "--paused", "--priority", "-2"];
  const fields = ["--fields-file", "-", "--field", "size=a=b"];
  assert.equal(
    await output(app, [...add, ...fields], { stdin: '\ufeff{"size": "1", "area": "secret"}' }),
    lines(
      "task 1 created: Fix login (adhoc, branch vincent/1-fix-login)",
      "  fields: area, size (2)",
    ),
  );
  const shown = await app.json(["task", "show", 1]);
  assert.deepEqual([shown.fields, shown.priority], [{ area: "secret", size: "a=b" }, -2]);
  assert.deepEqual([shown.steps, shown.cost_usd, shown.step_name], [[], null, "run"]);
  assert.equal(await output(app, ["task", "priority", 1, -5]), "task 1 now has priority -5\n");
  assert.equal(
    await output(app, ["task", "ls", "--project", "repo"]),
    lines(
      "ID  STATE   PROJECT  WORKFLOW  STEP  COST  BRANCH               TITLE",
      "1   paused  repo     adhoc     1/1   -     vincent/1-fix-login  Fix login",
    ),
  );
  assert.match(await refusal(app, ["task", "path", 1]), /has no worktree: it is paused/);
  assert.equal((await app.cli(["task", "transcript", 1])).stderr, "task 1 has no transcript\n");
});

Deno.test("show and transcript tell what a task did and what it waits for", async () => {
  await using app = await startApp({
    config: { sandbox: { mode: "off" } },
    agent: [{ run: "echo hi", say: "All good.", cost: 0.25 }],
  });
  const steps = [agent("fix", "Correct it", { check: "echo looks fine >&2" }), gate("review")];
  const task = await app.addTask({ steps, description: "It breaks." });
  const { base_sha, workflow_origin, port, steps: [run] } = await task.reaches("awaiting_gate");

  assert.equal(
    await output(app, ["task", "show", 1]),
    `id        1
title     Fix login
state     needs review
checked   passed: echo looks fine >&2 (step fix)
sandbox   none: sandbox.mode is off
project   repo
workflow  flow-1
origin    global workflows/flow-1.yaml ${workflow_origin.digest}
step      2/2 review
branch    vincent/1-fix-login
base      main @ ${base_sha.slice(0, 7)}
session   claude scripted
actions   approve, cancel, chat, reject, revise, rewind, skip
tokens    100 in / 20 out
cost      $0.2500
changes   none

Have a look.

  vincent task diff 1                    review the changes
  vincent task comment 1 PATH:LINE "…"   note what should change
  vincent task revise 1                  send your comments to the agent
  vincent task approve 1 --decision 1.2  go on
  vincent task reject 1 --decision 1.2   block the task

worktree  ${task.worktree}
port      http://localhost:${port}

description:
  It breaks.

final message:
  All good.

RUN  STEP    STATE      AGENT   REASON  STATUS
1    fix     succeeded  claude  -       -
2    review  running    -       -       -

transcripts:
  1  ${run.transcript_path}
`,
  );
  assert.match(
    await output(app, ["task", "show", 1, "--step", 1]),
    /input:\n +prompt:\n +Correct it\n.*resolution:\n +agent +claude \(from adapter\).*control flow:.*outcome:.*cost +\$0\.2500/s,
  );
  assert.match(await refusal(app, ["task", "show", 1, "--step", 9]), /task 1 has no step run 9/);
  assert.equal(await output(app, ["task", "path", 1]), `${task.worktree}\n`);

  assert.equal(
    await output(app, ["task", "transcript", 1]),
    lines(
      "# step fix, attempt 1, claude",
      `# ${task.worktree} - 1 tool: Bash`,
      "> Bash echo hi",
      "< hi",
      "All good.",
      "= done (5ms, 1 turn, $0.2500)",
      "check $ echo looks fine >&2",
      "[stderr] looks fine",
      "# step succeeded",
    ),
  );
  const raw = await output(app, ["task", "transcript", 1, "--raw"]);
  assert.equal(raw, Deno.readTextFileSync(run.transcript_path));
  Deno.removeSync(run.transcript_path);
  assert.match(await refusal(app, ["task", "transcript", 1]), /^Error: /);
});

Deno.test("transcript --follow prints each line once and ends with the attempt", async () => {
  await using app = await startApp();
  const run = `printf 'o%s\\n' ne; vincent status halfway; ${waitFor("go")}; printf 't%s\\n' wo`;
  const task = await app.addTask({ steps: [command("slow", run)] });
  await task.runs("slow");
  const follow = app.spawn(["task", "transcript", 1, "-f"]);
  await prints(follow, "\none\n");
  release(app, "go");
  const { code, stdout } = await follow.exited;
  assert.deepEqual([code, stdout.split("\n").slice(2)], [0, [
    "one",
    "two",
    "# step succeeded",
    "",
  ]]);
  assert.equal((await app.json(["task", "show", 1])).status_message, "halfway");
});

Deno.test("control characters are shown as signs, except where bytes are asked for", async () => {
  await using app = await startApp();
  const title = "Hi \x1b]0;owned\x07\x1b[31m there";
  const run = `printf 'a\\033[2Jb\\n' | tee out.txt`;
  await (await app.addTask({ title, steps: [command("paint", run)] })).reaches("done");

  assert.match(await output(app, ["task", "ls"]), / Hi ␛\]0;owned␇ there\n/);
  assert.match(await output(app, ["task", "transcript", 1]), /\na␛\[2Jb\n/);
  assert.equal((await app.json(["task", "show", 1])).title, title);
  assert.ok((await output(app, ["task", "diff", 1])).includes("+a\x1b[2Jb\n"));
});

Deno.test("diff counts awkward files, and survives slow and closed pipes", async () => {
  const files = { "old name.txt": "same\n".repeat(9), "notes.sql": "-- a/comment\nkeep\n" };
  await using app = await startApp({ files });
  const run = `mv 'old name.txt' 'new näme.txt'; echo keep > notes.sql; printf '\\0\\1' > blob.bin
    echo x > 'a "b" c'; seq 200000 > big.txt`;
  const task = await app.addTask({ steps: [command("edit", run)] });
  await task.reaches("done");

  assert.equal(
    await output(app, ["task", "diff", 1, "--stat"]),
    lines(
      "FILE          ADDED    REMOVED",
      'a "b" c       +1       -0',
      "big.txt       +200000  -0",
      "blob.bin      binary   binary",
      "new näme.txt  +0       -0",
      "notes.sql     +0       -1",
      "",
      `tree  ${(await app.json(["task", "diff", 1])).tree}`,
    ),
  );
  const piped = (reader) => {
    const script = `{ "$@"; echo "exit $?" >&2; } | ${reader}`;
    const argv = ["sh", "-c", script, "sh", ...PROGRAM.argv, "task", "diff", "1"];
    return launch(argv, { env: app.env }).exited;
  };
  const [slow, closed] = await Promise.all([piped("{ sleep 1; cat; }"), piped("head -n 1")]);
  assert.ok(slow.stdout === await task.diff(), "the whole patch arrives");
  assert.deepEqual([slow.stderr, closed.stderr], ["exit 0\n", "exit 0\n"]);
});
