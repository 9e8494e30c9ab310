// Unpacks what scripts/upgrade/fixture.ts kept of a release. Only this file looks into the database,
// and only before today's build has opened it.
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { parse, stringify } from "yaml";
import { App } from "../../kit/app.ts";
import { ChatHandle } from "../../kit/chat.ts";
import { writeFile } from "../../kit/installation.ts";
import { ROOT } from "../../kit/program.ts";
import { entriesOf, writeArchive } from "../backup/support.ts";

const FIXTURES = `${ROOT}/tests/fixtures/installations`;
export const OLD_ROOT = "/tmp/vincent-fixture";
export const ALERTS_SECRET = "not a secret";

/** The two ends of git's link between a worktree and its repository. */
const NAMES_THE_ROOT = /\/(\.git|gitdir)$/;

/** A release's installation, in a scratch directory. */
export class OldInstallation extends App {
  constructor(release) {
    super({ env: { ALERTS_SECRET } });
    this.fixture = `${FIXTURES}/${release}`;
    const packed = Deno.readFileSync(`${this.fixture}/answers.json.gz`);
    /** What the release answered just before it was killed, by route. */
    this.answers = JSON.parse(gunzipSync(packed).toString());
    writeFile(`${this.scratch}/log`, "");
    for (const made of [this.repo, this.configDir]) Deno.removeSync(made, { recursive: true });
  }

  /** As the kill left it. */
  async unpack() {
    await this.#extract(/./);
    this.#fixSettings();
    this.#fixDatabase(`${this.dataDir}/vincent.db`, (db) => {
      const columns = db.prepare(`SELECT t.name AS owner, c.name FROM sqlite_schema t,
        pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'`).all();
      for (const { owner, name } of columns) this.#movePaths(db, owner, name);
    });
  }

  /** From its backup, beside the repositories. Moving worktrees and transcripts is the restore's job. */
  async restore() {
    await this.#extract(/^(repo|library|manual|agent|data\/worktrees|data\/landings)\//);
    const entries = await entriesOf(`${this.fixture}/backup.tar.gz`);
    const database = entries.find(({ header }) => header.name === "vincent.db");
    const file = writeFile(`${this.root}/tmp/vincent.db`, database.data);
    this.#fixDatabase(file, (db) => {
      this.#movePaths(db, "projects", "path");
    });
    database.data = Deno.readFileSync(file);
    await this.json(["daemon", "restore", await writeArchive(`${file}.tar.gz`, entries)]);
    this.#fixSettings();
  }

  async #extract(wanted) {
    for (const { header, data } of await entriesOf(`${this.fixture}/installation.tar.gz`)) {
      if (!wanted.test(header.name)) continue;
      const path = `${this.root}/${header.name}`;
      if (header.type === "directory") Deno.mkdirSync(path, { recursive: true });
      else if (NAMES_THE_ROOT.test(header.name)) {
        writeFile(path, new TextDecoder().decode(data).replaceAll(OLD_ROOT, this.root));
      } else writeFile(path, data ?? "", header.mode);
    }
  }

  /** Transcripts are kept for ever, as the fixture gets older than any retention. */
  #fixSettings() {
    const path = `${this.configDir}/config.yaml`;
    const settings = parse(Deno.readTextFileSync(path).replaceAll(OLD_ROOT, this.root));
    writeFile(path, stringify({ ...settings, transcript_retention_days: 0 }));
  }

  #fixDatabase(file, fix) {
    const db = new DatabaseSync(file);
    fix(db);
    this.#postdateLedger(db);
    db.close();
  }

  #movePaths(db, table, column) {
    db.prepare(`UPDATE ${table} SET "${column}" = replace("${column}", ?1, ?2)
      WHERE instr("${column}", ?1)`).run(OLD_ROOT, this.root);
  }

  /** A trigger forgets after 30 days, and the fixture gets older than that. */
  #postdateLedger(db) {
    const { deliveries } = this.answers["/triggers/alerts/deliveries"];
    const age = Math.floor((Date.now() - Date.parse(deliveries[0].created_at)) / 1000) * 1000;
    for (const table of ["trigger_deliveries", "trigger_held"]) {
      db.exec(`UPDATE ${table} SET created_at = created_at + ${age}`);
    }
    for (const delivery of deliveries) {
      const time = new Date(Date.parse(delivery.created_at) + age);
      delivery.created_at = time.toISOString().replace(".000", "");
    }
  }

  get oldTasks() {
    return this.answers["/tasks?archived=all&include_children=true"];
  }

  get oldChats() {
    return this.answers["/chats?archived=all"].chats;
  }

  /** Lets every command go on that the fixture's daemon was killed in, and fixes those that failed. */
  letGo() {
    writeFile(`${this.scratch}/go`, "");
  }

  taskNamed(title) {
    return this.task(this.oldTasks.find((task) => task.title === title).id);
  }

  chatNamed(title) {
    return new ChatHandle(this, this.oldChats.find((chat) => chat.title === title));
  }
}
