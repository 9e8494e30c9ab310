import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { identify } from "../../../src/process/orphans.ts";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { Installation, writeFile } from "../../kit/installation.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const modeOf = (path) => (Deno.statSync(path).mode & 0o777).toString(8);
const SECONDS = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;

Deno.test("a running daemon", async (t) => {
  await using app = await startApp({ config: { max_parallel_tasks: 1 } });
  const data = (name) => `${app.dataDir}/${name}`;
  const configFile = `${app.configDir}/config.yaml`;
  const config = () => app.ok("GET", "/v1/config");

  await t.step("keeps its files private, and says where it listens", async () => {
    for (const name of ["", "logs", "worktrees", "transcripts"]) {
      assert.equal(modeOf(data(name)), "700", name);
    }
    for (
      const name of ["token", "daemon.json", "vincent.db", "vincent.db-wal", "logs/daemon.log"]
    ) {
      assert.equal(modeOf(data(name)), "600", name);
    }
    assert.equal(modeOf(app.configDir), "700");
    assert.match(Deno.readTextFileSync(data("token")), /^[0-9a-f]{64}\n$/);
    const { started_at, identity, variables: _names, ...where } = JSON.parse(
      Deno.readTextFileSync(data("daemon.json")),
    );
    assert.deepEqual(where, { port: Number(new URL(app.url).port), pid: app.daemon.pid });
    assert.match(started_at, SECONDS);
    assert.equal(identity, await identify(app.daemon.pid));
  });

  await t.step("turns a second daemon away, and stays findable", async () => {
    const second = await app.cli(["daemon"]);
    assert.equal(second.code, 1);
    assert.match(second.stderr, /another vincent daemon is already running/);
    assert.equal(JSON.parse(Deno.readTextFileSync(data("daemon.json"))).pid, app.daemon.pid);
  });

  await t.step(
    "admits a waiting task as soon as a patch makes room, and tells its load",
    async () => {
      const steps = [command("wait", waitFor("go"))];
      const [first, second] = [await app.addTask({ steps }), await app.addTask({ steps })];
      await first.reaches("running");
      assert.equal((await second.get()).state, "queued");
      await app.ok("PATCH", "/v1/config", { max_parallel_tasks: 2 });
      await second.reaches("running");

      const info = await app.ok("GET", "/v1/info");
      assert.deepEqual(info.slots, { used: 2, lanes: 0, awaiting_input: 0 });
      assert.deepEqual([info.pid, `http://${info.listen}`], [app.daemon.pid, app.url]);
      assert.equal(info.max_parallel_tasks, 2);
      assert.deepEqual(
        info.agents.map(({ name, available }) => [name, available]),
        ["claude", "codex", "cursor", "pi", "gemini", "opencode", "copilot", "qwen"].map((
          name,
        ) => [name, name === "claude"]),
      );
      const { path, size_bytes, wal_bytes, shm_bytes, total_bytes } = info.database;
      assert.equal(path, data("vincent.db"));
      assert.ok(wal_bytes > 0 && total_bytes === size_bytes + wal_bytes + shm_bytes);
      assert.equal((await app.ok("GET", `/v1/projects/${app.project.id}`)).slots_used, 2);
      release(app, "go");
    },
  );

  await t.step("serves its settings in canonical form", async () => {
    const { defaults, transcript_max_bytes, environment, listen } = await config();
    assert.deepEqual([defaults.agent_timeout, defaults.idle_timeout], ["1h0m0s", "0s"]);
    assert.equal(transcript_max_bytes, 512 * 1024 * 1024);
    assert.deepEqual([environment.inherit, listen], ["all", "127.0.0.1:0"]);
  });

  await t.step("patches settings in the file, keeping comments and what is not named", async () => {
    Deno.writeTextFileSync(configFile, "# Mine\n", { append: true });
    const patch = (body) => app.ok("PATCH", "/v1/config", body);
    await patch({ environment: { set: { A: "hunter2", B: "2" } } });
    const patched = await patch({
      defaults: { agent_timeout: "90s", command_timeout: null },
      environment: { set: { A: "hunter2" } },
      max_parallel_tasks: null,
    });
    const { agent_timeout, command_timeout } = patched.defaults;
    assert.deepEqual([agent_timeout, command_timeout], ["1m30s", "15m0s"]);
    assert.deepEqual([patched.environment.set, patched.max_parallel_tasks], [{ A: "hunter2" }, 2]);
    assert.deepEqual(await patch({}), patched);
    assert.deepEqual(await patch(patched), patched);
    assert.match(Deno.readTextFileSync(configFile), /# Mine/);
    assert.equal(modeOf(configFile), "600");
    assert.doesNotMatch(app.log(), /hunter2/);
  });

  await t.step("refuses a bad patch by its dotted key, and leaves the file", async () => {
    const before = Deno.readTextFileSync(configFile);
    for (
      const [body, key] of [
        [{ debug: true, loop: { max_iterations: 0 } }, /loop\.max_iterations/],
        [{ defaults: { agent_timeout: "1d" } }, /defaults\.agent_timeout/],
        [{ defaults: { nope: 1 } }, /defaults\.nope/],
        [{ branch_template: "{{" }, /branch_template/],
        [{ listen: "0.0.0.0:80" }, /listen/],
      ]
    ) assert.match((await app.refused(400, "PATCH", "/v1/config", body)).message, key);
    assert.equal(Deno.readTextFileSync(configFile), before);
  });

  await t.step("reloads a saved file, but not a broken one or a new address", async () => {
    app.configure({ max_parallel_tasks: 7, listen: "localhost:0" });
    await until("the reload", async () => (await config()).max_parallel_tasks === 7);
    assert.equal((await config()).listen, "127.0.0.1:0");
    app.configure({ max_parallel_tasks: 8, debgu: true });
    await until("the warning", () => /level=WARN.*debgu/.test(app.log()));
    assert.equal((await config()).max_parallel_tasks, 7);
    app.configure({});
  });

  await t.step("logs requests, health only at debug", async () => {
    await app.ok("GET", "/v1/health");
    await app.refused(404, "GET", "/v1/a%0Ab");
    for (const line of app.log().trimEnd().split("\n")) {
      assert.match(line, /^time=\S+ level=\w+ msg=/);
    }
    assert.match(app.log(), /INFO msg=request method=POST path=\S+ status=201 duration_ms=\d+\n/);
    assert.doesNotMatch(app.log(), /path=\/v1\/health/);
  });

  await t.step("rotates its log at 10 MB and keeps three old files", async () => {
    const log = data("logs/daemon.log");
    for (const round of [1, 2, 3, 4]) {
      Deno.writeTextFileSync(log, `round ${round}\n`);
      Deno.truncateSync(log, 10 * 1024 * 1024);
      await config();
    }
    const names = [...Deno.readDirSync(data("logs"))].map(({ name }) => name).sort();
    assert.deepEqual(names, ["daemon.log", "daemon.log.1", "daemon.log.2", "daemon.log.3"]);
    assert.ok(Deno.readTextFileSync(`${log}.3`).startsWith("round 2"));
    assert.match(app.log(), /^time=.*path=\/v1\/config/m);
  });

  await t.step("stops when asked, and starts again with the same token", async () => {
    const { status, body } = await app.api("POST", "/v1/daemon/stop");
    assert.deepEqual([status, body], [202, { stopping: true }]);
    assert.equal((await app.daemon.exited).code, 0);
    assert.ok(!exists(data("daemon.json")));

    const { token } = app;
    for (const path of [data("token"), configFile]) Deno.chmodSync(path, 0o644);
    Deno.chmodSync(app.dataDir, 0o750);
    await app.start();
    assert.equal(app.token, token);
    assert.deepEqual([data("token"), configFile, app.dataDir].map(modeOf), ["600", "600", "750"]);
  });
});

Deno.test("a daemon that cannot start exits 1 with the cause", async (t) => {
  await using home = new Installation();
  const fails = async (cause) => {
    const { code, stderr } = await home.cli(["daemon"]);
    assert.equal(code, 1);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /^\s+at /m);
    assert.ok(!exists(`${home.dataDir}/daemon.json`));
  };

  await t.step("a bad setting", async () => {
    home.configure({ defaults: { agent_timeout: "soon" } });
    await fails(/defaults\.agent_timeout/);
  });

  await t.step("a port that is taken", async () => {
    using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    writeFile(`${home.dataDir}/token`, " \n");
    home.configure({ listen: `127.0.0.1:${taken.addr.port}` });
    await fails(new RegExp(`cannot listen on 127.0.0.1:${taken.addr.port}`));
    assert.match(Deno.readTextFileSync(`${home.dataDir}/token`), /^[0-9a-f]{64}\n$/);
  });

  await t.step("a database from a newer build", async () => {
    const path = `${home.dataDir}/vincent.db`;
    const db = new DatabaseSync(path);
    db.exec("PRAGMA user_version = 999");
    db.close();
    const before = Deno.readFileSync(path);
    home.configure({});
    await fails(/vincent\.db.*newer/);
    assert.deepEqual(Deno.readFileSync(path), before);
  });
});
