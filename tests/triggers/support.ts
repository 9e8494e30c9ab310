import { createHmac } from "node:crypto";
import { stringify } from "yaml";
import { writeFile } from "../kit/installation.ts";
import { command } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";

const SECRET = "a shared secret";

/** Options for an app whose triggers may run. */
export const ON = {
  config: { triggers: { enabled: true } },
  env: { HOOK_SECRET: SECRET },
  workflows: {
    quick: [command("only", "true")],
    stuck: [command("only", "false", { max_retries: 0 })],
  },
};

export const HTTP = {
  type: "http",
  project: 1,
  signature: { scheme: "github_hmac_sha256", secret_env: "HOOK_SECRET" },
};

export const CREATE = { type: "create_task", workflow: "quick", title: "{{ .Event.id }}" };

export const reaction = (type, more) => (
  { type, target: "branch", branch: "{{ .Event.branch }}", ...more }
);

export const sign = (body, secret = SECRET) =>
  `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

/** Whole, so that the daemon never meets half a file. */
function replace(path, text) {
  Deno.renameSync(writeFile(`${path}.new`, text), path);
}

/** A trigger's file and routes. Unless `keys` says otherwise it is enabled and takes pushes. */
export class TriggerHandle {
  constructor(app, id, keys = {}) {
    Object.assign(this, { app, id, keys: { id, enabled: true, source: HTTP, action: CREATE } });
    this.path = `/v1/triggers/${id}`;
    this.file = `${app.configDir}/triggers/${id}.yaml`;
    this.edit(keys);
  }

  edit(keys) {
    replace(this.file, stringify(Object.assign(this.keys, keys)));
  }

  get() {
    return this.app.ok("GET", this.path);
  }

  /** Waits for a row whose `poll` passes `test`, and gives that. */
  polled(test = (poll) => poll.seeded && poll.ok) {
    return until(`${this.id}: ${test}`, async () => {
      const { poll } = await this.get();
      return test(poll) && poll;
    });
  }

  push(event, headers) {
    const body = JSON.stringify(event);
    const signed = { "x-hub-signature-256": sign(body), ...headers };
    return this.app.ok("POST", `${this.path}/events`, body, signed);
  }

  test(event) {
    return this.app.ok("POST", `${this.path}/test`, { event });
  }

  /** Oldest first, and only those with `outcome` if it is given. */
  async deliveries(outcome) {
    const { deliveries } = await this.app.ok("GET", `${this.path}/deliveries?limit=1000`);
    return deliveries.reverse().filter((row) => !outcome || row.outcome === outcome);
  }

  async ledger() {
    return (await this.deliveries()).map((row) => `${row.event_id} ${row.outcome}`);
  }

  fired(count) {
    return until(async () => `${this.id} to fire ${count}: ${await this.ledger()}`, async () => {
      const rows = await this.deliveries("fired");
      return rows.length >= count && rows;
    });
  }
}

/** A trigger that polls a file: each run prints the lines after its cursor, and a new cursor. */
export class PolledTrigger extends TriggerHandle {
  #lines = [];

  constructor(app, id, keys, events = []) {
    const feed = `${app.scratch}/${id}.feed`;
    const text = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
    replace(feed, text(events));
    const script = `awk -v from="\${VINCENT_TRIGGER_CURSOR:-0}" \\
      'NR > from + 0; END { print "{\\"cursor\\": \\"" NR "\\"}" }' "$0"`;
    const command = ["sh", "-c", script, feed];
    super(app, id, {
      source: { type: "command", project: 1, poll_interval: "1s", command },
      ...keys,
    });
    this.#lines = events;
    this.feed = (...more) => replace(feed, text(this.#lines = [...this.#lines, ...more]));
  }
}
