import assert from "node:assert/strict";
import { OPEN_FILES, withRaisedLimit } from "../../../src/process/open-files.ts";
import { App } from "../../kit/app.ts";
import { launch, PROGRAM } from "../../kit/program.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const under = (limits, argv) => ["/bin/sh", "-c", `${limits} && exec "$@"`, "sh", ...argv];

Deno.test("a compiled daemon's limit on open files is raised as far as it may be", async () => {
  const raised = async (limits) => {
    const argv = under(limits, withRaisedLimit(["/bin/sh", "-c", "ulimit -Sn"]));
    return Number((await launch(argv, { cwd: "/", env: {} }).exited).stdout);
  };
  assert.equal(await raised("ulimit -Sn 256"), OPEN_FILES);
  assert.equal(await raised("ulimit -Sn 256 && ulimit -Hn 1000"), 1000);
  assert.equal(await raised(`ulimit -Sn ${OPEN_FILES + 1}`), OPEN_FILES + 1);
});

class Cramped extends App {
  spawn(args) {
    const argv = under("ulimit -n 64", [...PROGRAM.argv, ...args]);
    return launch(argv, { cwd: this.repo, env: this.env });
  }
}

Deno.test("tasks wait when the daemon runs out of open files, and no attempt fails", async () => {
  const step = command("work", `${waitFor("go")}; echo ran >> log`, { max_retries: 0 });
  await using app = new Cramped({ config: { max_parallel_tasks: 50 }, workflows: { one: [step] } });
  await app.start();
  app.project = await app.ok("POST", "/v1/projects", { path: app.repo });
  const tasks = [];
  while (tasks.length < 16) tasks.push(await app.addTask({ workflow: "one", paused: true }));

  for (const task of tasks) await task.act("resume");
  await until("the files to run out", async () => {
    // Any change has the scheduler look.
    await app.ok("PATCH", `/v1/projects/${app.project.id}`, { max_parallel_tasks: 50 });
    return app.log().includes("too many files are open");
  });
  release(app, "go");

  for (const task of tasks) {
    await task.reaches("done");
    assert.equal(task.read("log"), "ran\n");
    assert.ok(!(await task.attempts()).includes("failed"));
  }
});
