import assert from "node:assert/strict";
import { startContained } from "../../containers/support.ts";
import { exists } from "../../kit/files.ts";
import { command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

Deno.test("running a program in a task's workspace", async (t) => {
  await using app = await startContained();
  const exec = (task, argv, options) => app.cli(["task", "exec", task.id, ...argv], options);
  const failing = [command("run", "false", { env: { OF_STEP: "set" }, max_retries: 0 })];
  const onHost = await app.addTask({ steps: failing, defaults: { container: { image: "" } } });
  const contained = await app.addTask({ steps: [command("run", "true")] });
  const [{ port, port_url }, inside] = [
    await onHost.reaches("blocked"),
    await contained.reaches("done"),
  ];

  await t.step("it has the step's environment, its arguments as typed, and its code", async () => {
    const script = 'echo "$PWD $VINCENT_TASK_ID $VINCENT_PORT $OF_STEP ${MINE-unset}"; ' +
      'printf "[%s]" "$@"; cat; exit 42';
    const typed = ["-", "--", "--help", "", "a  b", "$HOME", "*"];
    const options = { stdin: "input", env: { MINE: "x" } };
    const { code, stdout, stderr } = await exec(
      onHost,
      ["--", "sh", "-c", script, "sh", ...typed],
      options,
    );
    const words = typed.map((word) => `[${word}]`).join("");
    assert.deepEqual([code, stderr], [42, ""]);
    assert.equal(stdout, `${onHost.worktree} ${onHost.id} ${port} set unset\n${words}input`);
    assert.equal((await exec(onHost, [], { stdin: "kill -9 $$" })).code, 137);
    const missing = await exec(onHost, ["--", "npm test"]);
    assert.equal(missing.code, 127);
    assert.match(missing.stderr, /"npm test" was not found on PATH\n.*sh -c/);
  });

  await t.step("its port is a link, unless a container hides it", async () => {
    assert.equal(port_url, `http://localhost:${port}`);
    assert.ok((await app.cli(["task", "show", onHost.id])).stdout.includes(port_url));
    assert.deepEqual([typeof inside.port, inside.port_url], ["number", undefined]);
  });

  await t.step("it runs in the container, which is made anew, and a signal ends it", async () => {
    Deno.removeSync(app.runtime.box(contained), { recursive: true });
    const script = 'echo "$INSIDE"; trap "touch ended; exit 9" TERM; touch up; sleep 60 & wait';
    const running = app.spawn(["task", "exec", contained.id, "--", "sh", "-c", script]);
    await until("the program", () => exists(`${contained.worktree}/up`));
    await running.kill("SIGTERM");
    const { code, stdout } = await running.exited;
    assert.deepEqual([code, stdout], [9, `vincent-task-${contained.id}\n`]);
    const { argv } = await contained.act("exec", { tty: true });
    assert.ok(argv.includes("--tty"));
  });

  await t.step("without its container or worktree, nothing runs", async () => {
    Deno.removeSync(app.runtime.box(contained), { recursive: true });
    using _ = app.runtime.failing("run", "no room");
    const { code, stderr } = await exec(contained, ["--", "touch", "ran"]);
    assert.deepEqual([code, exists(`${contained.worktree}/ran`)], [1, false]);
    assert.match(stderr, /no room/);
    const paused = await app.addTask({ steps: [command("run", "true")], paused: true });
    assert.match((await app.refused(409, "POST", `${paused.path}/exec`)).message, /no worktree/);
  });
});
