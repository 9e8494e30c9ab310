import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { OPERATIONS } from "../../src/contract/operations.ts";
import { refusal } from "../cli/expect.ts";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { command, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { standIns } from "./stand-ins.ts";

const TITLES =
  "PATHS DAEMON LOG DATABASE AGENTS GITHUB SANDBOX CONTAINER KUBERNETES SKILLS UPDATE BACKUP STORAGE TASKS";

const groups = ({ problems }) => problems.map(({ group }) => group);

async function examine(home, code, options) {
  const result = await home.cli(["doctor", "--json"], options);
  assert.equal(result.code, code, result.stderr + result.stdout);
  const report = JSON.parse(result.stdout);
  assert.deepEqual(report, OPERATIONS.doctor.output.parse(report));
  return report;
}

function onDatabase(home, work) {
  const db = new DatabaseSync(`${home.dataDir}/vincent.db`);
  try {
    return work(db);
  } finally {
    db.close();
  }
}

Deno.test("doctor with no daemon", async (t) => {
  await using home = new Installation();
  const tools = standIns(home.root, {});
  home.env.PATH = tools.dir;

  await t.step("prints its own report, declines to fix, and writes nothing", async () => {
    writeFile(
      `${home.root}/agent/codex`,
      '#!/bin/sh\necho codex-cli 0.1.0\n[ "$1" != login ]',
      0o755,
    );
    writeFile(`${home.home}/.agents/skills/vincent-workflows/SKILL.md`, "An old one.");
    Deno.chmodSync(`${home.configDir}/config.yaml`, 0o644);
    const { code, stdout, stderr } = await home.cli(["doctor", "--fix"]);
    assert.equal(code, 2);
    assert.match(stderr, /^Error: --fix needs a running daemon/);
    assert.equal(stdout.match(/^[A-Z]+$/gm).join(" "), `${TITLES} PROBLEMS`);
    assert.match(
      stdout,
      /warning +\S+ is open to others \(0644\). Run: chmod 0600 \S+config.yaml\n/,
    );
    assert.match(stdout, /warning +codex is not logged in. Run `codex login`/);
    assert.match(stdout, /warning .* vincent skills install vincent-workflows\n/);
    assert.match(stdout, /gh +not found\n.*docker \(not available\).*PROBLEMS\n +none\n$/s);
    assert.ok(!exists(home.dataDir));
    assert.equal(stdout.split(`searched     ${tools.dir}\n`).length, 3);
    assert.match(await refusal(home, ["doctor", "--force"]), /--force applies to --fix/);
  });

  await t.step("probes gh and the runtime although they are off, and shows no token", async () => {
    home.configure({ github: { enabled: false }, container: { runtime: `${tools.dir}/docker` } });
    tools.add("gh", 'echo "gh version 2.40.1 (2023-12-13)"; [ "$1" = --version ]');
    tools.add("docker", "echo 1.43");
    const report = await examine(home, 2, { env: { GH_TOKEN: "hunter2" } });
    const { message: _, ...github } = report.github;
    assert.deepEqual(github, {
      enabled: false,
      gh_found: true,
      gh_path: `${tools.dir}/gh`,
      gh_version: "2.40.1",
      gh_authenticated: false,
      token_var: "GH_TOKEN",
      via: "token",
      reason: "disabled",
      usable: false,
    });
    assert.deepEqual([report.container.enabled, report.container.available], [false, true]);
    assert.ok(tools.calls().includes("docker version --format {{.Server.APIVersion}}"));
    assert.doesNotMatch(JSON.stringify(report), /hunter2/);
    const known = [report.database, report.tasks, report.backup].map((group) => group.known);
    assert.deepEqual([...known, report.storage.orphans_known], [false, false, false, false]);
  });

  await t.step("tells why a daemon cannot start or does not answer", async () => {
    writeFile(`${home.configDir}/config.yaml`, "max_parallel_tasks: many\n");
    using lock = Deno.openSync(writeFile(`${home.dataDir}/daemon.lock`, ""));
    lock.lockSync(true);
    onDatabase(
      home,
      (db) => db.exec(`PRAGMA application_id = ${0x76696e63}; PRAGMA user_version = 999`),
    );
    const report = await examine(home, 2);
    assert.deepEqual(groups(report), ["paths", "daemon", "database"]);
    assert.match(report.problems[0].message, /config.yaml:1: max_parallel_tasks/);
    assert.match(report.problems[2].message, /schema version 999 is newer/);
  });
});

Deno.test("doctor with a daemon", async (t) => {
  await using app = await startApp({ config: { container: { runtime: "no-such-runtime" } } });
  const report = () => app.ok("GET", "/v1/doctor?probe=false");
  const task = await app.addTask({ steps: [command("a", waitFor("go"))] });
  await task.runs("a");

  await t.step("finds no problem in missing agents or a running task", async () => {
    const { problems, daemon, database, tasks, storage, log } = await examine(app, 0);
    assert.deepEqual(problems, []);
    assert.deepEqual([daemon.pid, daemon.port], [app.daemon.pid, Number(new URL(app.url).port)]);
    assert.deepEqual([database.integrity_check, database.table_rows.tasks], ["ok", 1]);
    assert.ok(database.workflow_snapshot_bytes > 0 && database.oldest_event_at);
    assert.deepEqual([tasks.total, tasks.counts.running, tasks.counts.done], [1, 1, 0]);
    assert.ok(storage.worktree_count === 1 && storage.worktree_bytes > 0);
    assert.ok(storage.disk_total_bytes >= storage.disk_free_bytes && storage.disk_free_bytes > 0);
    assert.match(log.tail.at(-1), /^time=/);
    assert.deepEqual((await app.ok("GET", "/v1/info")).container, {
      enabled: false,
      image: "",
      runtime: "no-such-runtime",
      available: false,
      error: '"no-such-runtime" was not found on PATH',
    });
  });

  await t.step("--fix removes orphans, and does not compact under a running task", async () => {
    writeFile(`${app.dataDir}/transcripts/8/0-1.jsonl`, "12345");
    writeFile(`${app.dataDir}/worktrees/9/unknown.txt`, "?");
    const { code, stdout } = await app.cli(["doctor", "--fix"]);
    assert.equal(code, 1);
    assert.deepEqual(stdout.split("\n\n")[0].replaceAll(app.dataDir, "").split(/\s{2,}|\n/), [
      ...["REPAIR", "RESULT", "TARGET", "DETAIL"],
      ...["remove_worktree", "skipped", "/worktrees/9", "dirty_unknown"],
      ...["remove_worktree", "done", "/transcripts/8", "5B freed"],
      ...["compact_database", "skipped", "/vincent.db", "a task is running or awaiting input"],
    ]);
    assert.match(stdout, /PROBLEMS\n +storage +found 1 orphan;.*\n$/);
    const forced = await app.ok("POST", "/v1/doctor/fix?force");
    assert.deepEqual([forced.actions[0].status, forced.report.problems], ["done", []]);
  });

  release(app, "go");
  await task.reaches("done");

  await t.step("names a missing worktree", async () => {
    Deno.renameSync(task.worktree, `${app.root}/moved`);
    const [{ message }] = (await report()).problems;
    assert.ok(message.startsWith(`the worktree of task 1 is missing: ${task.worktree}\n`), message);
    Deno.renameSync(`${app.root}/moved`, task.worktree);
  });

  await t.step("--fix gives free pages back to the disk", async () => {
    await app.stop();
    onDatabase(app, (db) =>
      db.exec(`INSERT INTO notes VALUES ('big', hex(zeroblob(4000000)));
               DELETE FROM notes WHERE key = 'big'`));
    await app.start();
    const { actions: [compaction], report } = await app.json(["doctor", "--fix"]);
    assert.ok(compaction.status === "done" && compaction.freed_bytes > 7_500_000);
    assert.ok(report.database.size_bytes < 500_000);
    assert.equal(report.database.integrity_check, "ok");
  });

  await t.step("warns of an archive whose date holds up the schedule", async () => {
    writeFile(`${app.dataDir}/backups/vincent-backup-29990101T000000Z.tar.gz`, "");
    await app.ok("PATCH", "/v1/config", { backup: { interval: "1h" } });
    assert.match((await app.cli(["doctor"])).stdout, /warning +the latest archive is dated in the/);
  });

  await t.step("names a stale run, a damaged database and a failed backup", async () => {
    await app.stop();
    onDatabase(app, (db) => db.exec("UPDATE runs SET state = 'running', marker = NULL"));
    const file = `${app.dataDir}/vincent.db`;
    const bytes = Deno.readFileSync(file);
    // The count of free pages, which nothing but the check reads.
    new DataView(bytes.buffer).setUint32(36, 1);
    Deno.writeFileSync(file, bytes);
    app.configure({ backup: { interval: "1h", dir: `${app.dataDir}/transcripts` } });
    await app.start();
    await until("the backup to fail", async () => (await report()).backup.last_error);
    const found = await examine(app, 1);
    assert.deepEqual(groups(found), ["database", "tasks", "backup"]);
    assert.deepEqual(found.tasks.unreconciled, [{ task_id: 1, state: "done", open_step_runs: 1 }]);
    assert.match(found.problems[2].message, /^the last scheduled backup failed: ./);
  });

  await t.step("finds a damaged or emptied database with no daemon, which refuses it", async () => {
    await app.stop();
    const file = `${app.dataDir}/vincent.db`;
    const names = () => [...Deno.readDirSync(app.dataDir)].map(({ name }) => name).sort();
    const before = names();
    const problem = async () => (await examine(app, 2)).problems[0].message;
    assert.match(await problem(), /^the database is damaged: [^]*Freelist/i);
    Deno.truncateSync(file, Deno.statSync(file).size / 2);
    assert.match(await problem(), /^the database is damaged: .*malformed\nRestore a backup/);
    assert.deepEqual(names(), before);

    Deno.truncateSync(file);
    const emptied = /is empty, but this installation has been used \(worktrees, transcripts/;
    assert.match(await problem(), emptied);
    const { stderr } = await app.cli(["daemon", "start"]);
    assert.match(stderr, emptied);
    assert.match(stderr, /Restore a backup.*delete that file/);
    assert.equal(Deno.statSync(file).size, 0);

    Deno.removeSync(file);
    Deno.mkdirSync(`${app.dataDir}/transcripts/5000`);
    await app.start();
    app.project = await app.ok("POST", "/v1/projects", { path: app.repo });
    assert.equal((await app.addTask({ paused: true })).id, 5001);
  });
});
