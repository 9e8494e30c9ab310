// What holds wherever a task runs. Its agent is `sh`, so that a prompt runs in the sandbox too.
import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { agent, command, gate } from "../kit/steps.ts";

export const SH_AGENT = { sh: { command: ["sh"], protocol: "text" } };

export const script = (id, text, more) => agent(id, text, { agent: "sh", max_retries: 0, ...more });

/** `confinement` is what the place calls itself on a run's record. */
export async function holdToContract(t, app, confinement) {
  await t.step("a program has its folder, variables, input, streams and exit code", async () => {
    const long = `# ${"é'".repeat(50_000)}\n`;
    const task = await app.addTask({
      title: `It's "$HOME"`,
      steps: [
        script("read", `${long}[ "$PWD" = "$VINCENT_WORKTREE" ] && echo "$VINCENT_TASK_TITLE"`),
        script("interrupt", "sh -c 'kill -INT $$; echo survived'; echo $?"),
        command("fail", `${long}echo one >&2; echo "$A"; cat; exit 7`, {
          env: { A: "a\n'b" },
          max_retries: 0,
        }),
      ],
    });
    await task.blocks("nonzero_exit");
    const [read, interrupt, fail] = await task.steps();
    assert.deepEqual([read.result_summary.trim(), read.sandbox], [`It's "$HOME"`, confinement]);
    assert.equal(interrupt.result_summary.trim(), "130");
    assert.equal(fail.exit_code, 7);
    assert.deepEqual(fail.result_summary.trim().split("\n").sort(), ["'b", "a", "one"]);
  });

  await t.step("commits and files are the worktree's, and its edits the next run's", async () => {
    const work = `echo one > kept; git add kept; git commit -qm Kept; echo two > staged
      git add staged; printf '\\000\\377' > 'odd "é"'; chmod +x 'odd "é"'; ln -s kept link; rm README.md`;
    const status = [" D README.md", "A  staged", "?? link", '?? "odd \\"\\303\\251\\""'];
    const task = await app.addTask({
      steps: [
        script("write", work, { check: "test -L link" }),
        gate("look"),
        script(
          "see",
          "cat kept; git log -1 --format=%s; ls kept link odd* staged 2>/dev/null; echo late > late",
        ),
      ],
    });
    await task.reaches("awaiting_gate");
    const git = (...args) => app.git(args, task.worktree);
    assert.deepEqual(git("status", "--porcelain").split("\n"), status);
    assert.equal(git("log", "-1", "--format=%s"), "Kept");
    assert.deepEqual([...Deno.readFileSync(`${task.worktree}/odd "é"`)], [0, 255]);
    assert.ok(Deno.statSync(`${task.worktree}/odd "é"`).mode & 0o100);

    git("commit", "-qm", "By hand");
    writeFile(`${task.worktree}/kept`, "edited\n");
    Deno.removeSync(`${task.worktree}/odd "é"`);
    await task.act("approve");
    await task.reaches("done");
    const seen = (await task.steps()).at(-1).result_summary.trim();
    assert.deepEqual(seen.split("\n"), ["edited", "By hand", "kept", "link", "staged"]);

    await task.act("rewind", { to: "write", paused: true });
    const after = await app.cli([
      "task",
      "exec",
      task.id,
      "--",
      "sh",
      "-c",
      "ls README.md kept late 2>/dev/null; : > x; exit 5",
    ]);
    assert.deepEqual([after.code, after.stdout], [5, "README.md\n"], after.stderr);
    assert.ok(exists(`${task.worktree}/x`));
  });

  await t.step("a timeout ends all that the program started, and keeps its work", async () => {
    const sleep = `sleep 6${String(Math.random()).slice(2, 8)}`;
    const hang = `env -i ${sleep} & setsid ${sleep} & touch started; ${sleep}`;
    const task = await app.addTask({ steps: [script("hang", hang, { timeout: TIMEOUT })] });
    await task.blocks("timeout");
    assert.ok(exists(`${task.worktree}/started`));
    const list = 'for f in /proc/[0-9]*/cmdline; do tr "\\0" " " < $f; echo; done';
    const { stdout } = await app.cli(["task", "exec", task.id, "--", "sh", "-c", list]);
    assert.match(stdout, /cmdline/);
    assert.ok(!stdout.includes(sleep));
  });
}

/** Long enough to start on a busy machine. */
export const TIMEOUT = `${Deno.env.get("VINCENT_TEST_TIMEOUT_S") ?? 3}s`;
