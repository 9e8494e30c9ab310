import { filesHolding } from "../../kit/files.ts";
import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, release, waitFor } from "../../kit/steps.ts";
import { pidIn, until } from "../../kit/wait.ts";
import { notePid, ONCE } from "../lifecycle/support.ts";

const SECRET = `hush-${crypto.randomUUID()}`;

/** The arguments of every process on the machine. */
function allArguments() {
  const script = "cat /proc/[0-9]*/cmdline 2>/dev/null || ps -axww -o args=";
  const { stdout } = new Deno.Command("sh", { args: ["-c", script] }).outputSync();
  return new TextDecoder().decode(stdout);
}

Deno.test("with all debugging on, no token or environment.set value is written anywhere", async () => {
  const config = { debug: true, log_level: "debug", environment: { set: { API_KEY: SECRET } } };
  await using app = await startApp({
    config,
    agent: [{ run: `${notePid("agent")}; ${waitFor("looked")}` }],
  });
  const uses = `printenv API_KEY > "$SCRATCH/key" && vincent status working && ${notePid("step")}`;
  const tasks = [
    await app.addTask({ steps: [agent("work", "Go.", { check: "exit 1", ...ONCE })] }),
    await app.addTask({ steps: [command("work", `${uses}; ${waitFor("looked")}; exit 1`, ONCE)] }),
  ];
  const waiting = app.spawn(["task", "wait", tasks[0].id]);
  for (const name of ["agent", "step"]) await pidIn(`${app.scratch}/${name}`);
  const argv = allArguments();
  release(app, "looked");
  for (const task of tasks) await task.reaches("blocked");
  await waiting.exited;

  // Refusals are where a program is most tempted to quote what it was given.
  await app.refused(401, "GET", `/v1/tasks?token=${app.token}`, undefined, { authorization: "" });
  await app.ok("PATCH", "/v1/config", { environment: { set: { API_KEY: SECRET, MORE: SECRET } } });
  for (const broken of [`[${SECRET}]`, `"${SECRET}`, `a: ${SECRET}`, `*${SECRET}`, `@${SECRET}`]) {
    const faults = () => app.log().match(/level=(WARN|ERROR)/g)?.length ?? 0;
    const before = faults();
    writeFile(`${app.configDir}/config.yaml`, `environment:\n  set:\n    API_KEY: ${broken}\n`);
    await until(`a complaint about ${broken}`, () => faults() > before);
  }
  app.configure(config);
  const doctor = await app.cli(["doctor", "--json"]);
  const { stderr } = await app.stop();

  assert.equal(Deno.readTextFileSync(`${app.scratch}/key`), `${SECRET}\n`);
  assert.ok(argv.includes(`${app.root}/agent`));
  assert.notDeepEqual(filesHolding('"vincent.debug"', app.dataDir), []);
  assert.deepEqual(stderr.split("\n").filter((line) => line.includes(SECRET)), []);
  assert.deepEqual(filesHolding(SECRET, app.dataDir), []);
  assert.deepEqual(filesHolding(app.token, app.dataDir), ["token"]);
  for (const text of [argv, stderr, doctor.stdout, JSON.stringify(app.agentCalls()[0].args)]) {
    assert.ok(!text.includes(SECRET) && !text.includes(app.token));
  }
});
