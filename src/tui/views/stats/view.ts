import type { Query } from "../../../contract/operations.ts";
import type { Grouping, Stats } from "../../../contract/stats.ts";
import { GROUPINGS, localZone, RANGES } from "../../../display/stats.ts";
import type { Text } from "../../../display/text.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { drawStats, type Group } from "./draw.ts";

/** What was spent, and how tasks' attempts went. */
export class StatsView implements View {
  readonly everyMs = 30_000;
  readonly #ui: Ui;
  readonly #groups = new Cursor<Group>(({ name }) => name);
  #query: Query<"stats"> = { since: "30d", tz: localZone() };
  #projectName?: string;
  #stats!: Stats;

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#stats = await this.#ui.client.call("stats", { query: this.#query, signal });
    this.#groups.show(this.#stats.groups);
  }

  draw(frame: Frame): Text[] {
    return drawStats(this.#stats, this.#groups, this.#projectName, frame);
  }

  commands(): Command[] {
    return [
      ...this.#groups.moves(),
      { key: "filter", label: "Choose the period", hint: "period", run: () => this.#askPeriod() },
      {
        key: "g",
        label: "Group the figures differently",
        hint: "group",
        run: () => this.#regroup(),
      },
      {
        key: "scope",
        label: "Count one project, or all",
        hint: "project",
        run: () => this.#askProject(),
      },
    ];
  }

  /** Asks the daemon first, so that a period which it refuses leaves the last on show. */
  async #change(change: Query<"stats">): Promise<void> {
    const query = { ...this.#query, ...change };
    await this.#ui.client.call("stats", { query });
    this.#query = query;
  }

  async #askPeriod(): Promise<void> {
    const { ask } = this.#ui;
    const recent = Object.entries(RANGES).map(([value, label]) => ({ value, label }));
    const since = await ask.pick({
      label: "Period",
      choices: [...recent, { value: "", label: "Between two dates" }],
      initial: this.#query.since,
    });
    if (since) return await this.#change({ since, until: undefined });
    const from = await ask.text({ label: "From", placeholder: "2030-01-01; empty for all" });
    const to = await ask.text({ label: "To", placeholder: "2030-01-31; empty for today" });
    await this.#change({ since: from.trim() || "all", until: to.trim() || undefined });
  }

  #regroup(): Promise<void> {
    const all = Object.keys(GROUPINGS) as Grouping[];
    this.#query.by = all[(all.indexOf(this.#stats.by) + 1) % all.length];
    return this.#ui.reload();
  }

  async #askProject(): Promise<void> {
    const projects = await this.#ui.client.call("project_list");
    const project_id = await this.#ui.ask.pick<number | undefined>({
      label: "Project",
      choices: [
        { value: undefined, label: "All projects" },
        ...projects.map(({ id, name }) => ({ value: id, label: name })),
      ],
      initial: this.#query.project_id,
    });
    this.#query.project_id = project_id;
    this.#projectName = projects.find(({ id }) => id === project_id)?.name;
  }
}
