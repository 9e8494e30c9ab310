import assert from "node:assert/strict";
import { gunzipSync, gzipSync } from "node:zlib";
import { restore } from "../../../src/maintenance/backup/restore.ts";
import { startApp } from "../../kit/app.ts";
import { exists, namesIn } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command } from "../../kit/steps.ts";
import { archivedTask, backUp, entriesOf, snapshot, writeArchive } from "./support.ts";

/** Spoilt copies of the archive, each with what its refusal must say. */
async function spoil(archive, directory) {
  const whole = Deno.readFileSync(archive);
  const tar = gunzipSync(whole);
  const [manifest, database, ...rest] = await entriesOf(archive);
  const tooNew = { ...JSON.parse(new TextDecoder().decode(manifest.data)), schema_version: 9999 };
  const file = (name, data = "x") => ({ header: { name }, data });
  const plus = (entry) => [manifest, database, ...rest, entry];
  const special = (type) => plus({ header: { name: "scratch/x", type, linkname: directory } });
  const damaged = /cut short, damaged or not a gzipped tar/;
  const escapes = /could lead outside/;
  const cases = [
    [new Uint8Array(), /cut short|manifest/],
    [whole.slice(0, whole.length / 2), damaged],
    [whole.slice(0, -1), damaged],
    [whole.with(-6, whole.at(-6) ^ 1), damaged],
    [gzipSync(tar.subarray(0, -1024)), damaged],
    [tar, damaged],
    [gzipSync("Not a tar.\n".repeat(100)), damaged],
    [[file("README.md")], /manifest/],
    [[file("manifest.json", '{"name": "some app"}'), database], /manifest/],
    [[manifest, ...rest], /no vincent.db/],
    [[manifest, file("vincent.db", "x".repeat(4096))], /no vincent.db/],
    [[manifest, file("vincent.db", database.data.slice(0, -4096))], /vincent.db is cut short/],
    [[file("manifest.json", JSON.stringify(tooNew)), database], /9999, which is newer/],
    [special("symlink"), /is a symlink/],
    [special("link"), /is a link/],
    [special("fifo"), /is a fifo/],
    [plus(file("../escaped")), escapes],
    [plus(file("transcripts/1/../../../../escaped")), escapes],
    [plus(file(`${directory}/escaped`)), escapes],
    [plus(file("transcripts\\..\\escaped")), escapes],
    [plus(file("./vincent.db")), escapes],
    [plus(file("token")), /does not belong in a backup/],
    [plus(file("scratch")), /does not belong in a backup/],
    [plus(database), /twice/],
  ];
  return Promise.all(cases.map(async ([content, message], index) => {
    const path = `${directory}/${index}.tar.gz`;
    await (Array.isArray(content) ? writeArchive : writeFile)(path, content);
    return [path, message];
  }));
}

Deno.test("refusals", async (t) => {
  await using app = await startApp();
  const task = await archivedTask(app);
  const archive = await backUp(app);
  await app.ok("DELETE", task.path);
  const later = await app.addTask({ steps: [command("work", "echo unsaved > notes")] });
  await later.reaches("done");
  const latest = await archivedTask(app);
  const unusable = [
    ...await spoil(archive, app.scratch),
    [`${app.scratch}/absent`, /no such file/],
    [app.scratch, /not a regular file/],
  ];

  await t.step("an unusable archive creates nothing, and takes no lock", async () => {
    const dirs = { config: `${app.home}/new/config`, data: `${app.home}/new/data` };
    const { signal } = new AbortController();
    const options = { force: true, signal, lock: assert.fail, onProgress() {} };
    for (const [path, message] of unusable) {
      await assert.rejects(restore(path, dirs, options), { name: "VincentError", message }, path);
    }
    assert.ok(!exists(`${app.home}/new`) && !exists(`${app.scratch}/escaped`));
  });

  await t.step("nor can a task be imported from one", async () => {
    const contents = () => [app.dataDir, `${app.dataDir}/transcripts`].map(namesIn);
    const before = contents();
    for (const [path, message] of [...unusable, ["backup.tar.gz", /absolute/]]) {
      const error = await app.refused(400, "POST", "/v1/tasks/import", { path, task_id: task.id });
      assert.match(error.message, message);
      assert.equal(error.details?.reason, /9999/.test(message) ? "schema_too_new" : undefined);
    }
    assert.deepEqual(contents(), before);
  });

  const refuses = async (args, message) => {
    const { code, stderr } = await app.cli(["daemon", "restore", ...args]);
    assert.equal(code, 1);
    assert.match(stderr, message);
  };

  await t.step("restore leaves an installation as it was", async () => {
    await refuses([archive, "--force"], /daemon is running.*vincent daemon stop/s);
    await app.crash();
    const before = [app.dataDir, app.configDir].map(snapshot);
    await refuses([archive], /already here.*vincent.db-wal.*config.yaml.*--force/s);
    await refuses([unusable[2][0], "--force"], /cut short/);
    const overlong = { header: { name: `scratch/${"x".repeat(300)}` }, data: "x" };
    const unfit = await writeArchive(`${app.scratch}/unfit`, [
      ...await entriesOf(archive),
      overlong,
    ]);
    await refuses([unfit, "--force"], /cannot unpack.*too long.*Nothing was restored/s);
    assert.deepEqual([app.dataDir, app.configDir].map(snapshot), before);
  });

  await t.step("--force moves what is in the way aside", async () => {
    const wal = Deno.readFileSync(`${app.dataDir}/vincent.db-wal`);
    const { displaced } = await app.json(["daemon", "restore", archive, "--force"]);
    assert.deepEqual(displaced.map(({ from }) => from.slice(app.root.length)), [
      "/data/vincent.db",
      "/data/vincent.db-wal",
      "/data/vincent.db-shm",
      "/data/transcripts",
      "/config/config.yaml",
      "/config/workflows",
    ]);
    for (const { from, to } of displaced) {
      assert.match(to.replace(from, ""), /^\.bak-\d{8}T\d{6}Z$/);
      assert.ok(exists(to));
    }
    assert.deepEqual(Deno.readFileSync(displaced[1].to), wal);
    await app.start();
    assert.equal((await task.get()).state, "archived");
  });

  await t.step("the ids of the tasks that it undid are not given out again", async () => {
    assert.equal((await archivedTask(app)).id, latest.id + 1);
    assert.equal(later.read("notes"), "unsaved\n");
  });
});
