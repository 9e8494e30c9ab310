import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { startApp } from "../../kit/app.ts";
import { exists, namesIn } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { launch, PROGRAM } from "../../kit/program.ts";
import { until } from "../../kit/wait.ts";
import { archivedTask, emptyInstallation, record, restoreAndStart } from "./support.ts";

/** With cron's environment. `PROGRAM.env` only says where the program's own code is cached. */
function cron({ home }, ...args) {
  const env = { HOME: home, PATH: "/usr/bin:/bin", ...PROGRAM.env };
  return launch([...PROGRAM.argv, "daemon", "backup", ...args], { cwd: home, env });
}

/** Gives the installation the directories that HOME alone leads to. */
function linkIntoHome({ home, configDir, dataDir }) {
  const links = Deno.build.os === "darwin"
    ? [[configDir, `${home}/Library/Application Support/vincent`], [dataDir, `${configDir}/data`]]
    : [[configDir, `${home}/.config/vincent`], [dataDir, `${home}/.local/share/vincent`]];
  for (const [target, link] of links) {
    Deno.mkdirSync(link.replace(/\/[^/]+$/, ""), { recursive: true });
    Deno.symlinkSync(target, link);
  }
}

/** Overwrites a table's first page, as a failing disk might. */
function damage(path, table) {
  const db = new DatabaseSync(path);
  const { rootpage, page_size } = db
    .prepare("SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?")
    .get(table);
  db.close();
  const bytes = Deno.readFileSync(path);
  Deno.writeFileSync(path, bytes.fill(0xff, (rootpage - 1) * page_size, rootpage * page_size));
}

Deno.test("a backup from cron", async (t) => {
  await using app = await startApp();
  const task = await archivedTask(app);
  const expected = await record(task);
  const shelf = `${app.home}/backups`;
  const old = ["vincent-backup-20200101T000000Z.tar.gz", "vincent-backup-20210101T000000Z.tar.gz"];
  for (const name of ["notes.txt", ...old]) writeFile(`${shelf}/${name}`, "");

  await t.step("fails loudly where it finds no installation", async () => {
    const { code, stderr } = await cron(app, "backups", "--keep", "1", "--quiet").exited;
    assert.equal(code, 1);
    assert.match(stderr, /nothing to back up.*VINCENT_DATA_DIR/s);
    assert.deepEqual(namesIn(shelf), ["notes.txt", ...old]);
    linkIntoHome(app);
  });

  await t.step("refuses a path that names no file", async () => {
    for (const path of ["", "-"]) {
      const { code, stderr } = await cron(app, path).exited;
      assert.equal(code, 1);
      assert.match(stderr, /Name a new file, or a directory/);
    }
  });

  await t.step("goes through the daemon, silently, and prunes", async () => {
    writeFile(`${shelf}/.vincent-backup-killed/archive`, "half");
    Deno.utimeSync(`${shelf}/.vincent-backup-killed`, 0, 0);
    const { code, stdout, stderr } = await cron(app, "backups", "--keep", "2", "--quiet").exited;
    assert.deepEqual([code, stdout, stderr], [0, "", ""]);
    const [notes, kept, fresh, ...more] = namesIn(shelf);
    assert.deepEqual([notes, kept, more], ["notes.txt", old[1], []]);
    assert.match(app.log(), new RegExp(`wrote a backup.*${fresh}`));
  });

  await t.step("after a crash, has all that was committed", async () => {
    await app.crash();
    assert.ok(Deno.statSync(`${app.dataDir}/vincent.db-wal`).size > 0);
    const { stdout, stderr } = await cron(app, "down.tar.gz").exited;
    assert.equal(stderr, "");
    assert.match(stdout, /^wrote \/\S+ \([\d.]+KB: database [\d.]+KB, transcripts [\d.]+K?B\)\n$/);
    await using copy = emptyInstallation();
    await restoreAndStart(copy, `${app.home}/down.tar.gz`);
    assert.deepEqual(await record(copy.task(task.id)), expected);
  });

  await t.step("holds the daemon lock, and leaves nothing when it is ended", async () => {
    Deno.truncateSync(writeFile(`${app.dataDir}/transcripts/1/sparse.jsonl`, ""), 2 ** 35);
    const before = namesIn(shelf);
    const backup = cron(app, "backups", "--keep", "1");
    await until("an archive", () => namesIn(shelf).some((at) => exists(`${shelf}/${at}/archive`)));
    using lock = Deno.openSync(`${app.dataDir}/daemon.lock`);
    const wasFree = lock.tryLockSync(false);
    assert.equal((await backup.kill()).code, 130);
    assert.equal(wasFree, false);
    assert.deepEqual(namesIn(shelf), before);
  });

  await t.step("that the daemon is writing shows progress, and does not delay a stop", async () => {
    await app.start();
    const before = namesIn(shelf);
    const backup = cron(app, "backups");
    await until("progress", async () => {
      const { progress } = await app.ok("GET", "/v1/daemon/backup");
      return progress?.done_bytes > 0 && progress.total_bytes > 2 ** 35;
    });
    await app.stop();
    assert.equal((await backup.exited).code, 1);
    assert.match(backup.stderr, /the daemon is stopping/);
    assert.deepEqual(namesIn(shelf), before);
  });

  await t.step("of a damaged database fails, and so pushes out no sound one", async () => {
    Deno.removeSync(`${app.dataDir}/transcripts/1/sparse.jsonl`);
    damage(`${app.dataDir}/vincent.db`, "runs");
    const before = namesIn(shelf);
    const { code, stderr } = await cron(app, "backups", "--keep", "1", "--quiet").exited;
    assert.equal(code, 1);
    assert.match(stderr, /vincent.db is damaged.*restore an earlier backup/s);
    assert.deepEqual(namesIn(shelf), before);
  });
});
