import { DatabaseSync } from "node:sqlite";
import { Store } from "../../src/store/store.ts";

/**
 * Rewrites the history of a daemon, which is stopped meanwhile, as no test can wait for days to
 * pass. The ledger follows the agents' runs that `change` adds or moves in time.
 */
export async function rewriteHistory(app, change) {
  await app.stop();
  const path = `${app.dataDir}/vincent.db`;
  {
    using db = new DatabaseSync(path);
    using store = new Store(path);
    change(db);
    db.exec("UPDATE spend SET started_at = runs.started_at FROM runs WHERE runs.id = run_id");
    const added = db.prepare(
      "SELECT runs.id FROM runs LEFT JOIN spend ON run_id = runs.id WHERE runs.agent NOTNULL AND run_id ISNULL",
    ).all();
    store.transaction(() => added.forEach(({ id }) => store.spend.enter(id, [])));
  }
  await app.start();
}
