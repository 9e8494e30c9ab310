import type { Database } from "./database.ts";
import type { Scope } from "./history.ts";

/** One try of a group, when one of the group was picked. */
export interface Pick {
  task_id: number;
  project_id: number;
  workflow: string;
  agent: string;
  model: string | null;
  won: boolean;
}

/** Who wins among tries. Nothing is ever taken out of it. */
export class Picks {
  constructor(private readonly db: Database) {}

  enter({ task_id, project_id, workflow, agent, model, won }: Pick): void {
    const values = [task_id, project_id, workflow, agent, model, Number(won), Date.now()];
    this.db.run("INSERT INTO picks VALUES (?, ?, ?, ?, ?, ?, ?)", ...values);
  }

  /** Most wins first. */
  tally(by: "agent" | "model" | "workflow", { since, until, project_id }: Scope) {
    return this.db.all<{ name: string; tries: number; wins: number }>(
      `SELECT coalesce(${by}, '') AS name, count(*) AS tries, sum(won) AS wins FROM picks
       WHERE picked_at >= ? AND picked_at < ? AND project_id = coalesce(?, project_id)
       GROUP BY name ORDER BY wins DESC, tries, name`,
      since,
      until,
      project_id ?? null,
    );
  }
}
