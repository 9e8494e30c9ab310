import assert from "node:assert/strict";
import { assertMatchesContract } from "./contract.ts";
import { openStream } from "./events.ts";
import { exists } from "./files.ts";
import { Installation, writeFile } from "./installation.ts";
import { TaskHandle } from "./task.ts";
import { until } from "./wait.ts";
import { IS_WINDOWS } from "./windows.ts";

/** Spares each daemon the migrations. One that is started otherwise runs them. */
const EMPTY_DATABASE = Deno.env.get("VINCENT_TEST_DATABASE");

/** An installation with its daemon running and its repository registered, after any `prepare`. */
export function startApp(options, prepare) {
  return bringUp(new App(options), prepare);
}

/** As `startApp`, for an `App` of any kind, which is disposed of if it does not come up. */
export async function bringUp(app, prepare) {
  try {
    await prepare?.(app);
    if (EMPTY_DATABASE && !exists(app.dataDir)) {
      writeFile(`${app.dataDir}/vincent.db`, Deno.readFileSync(EMPTY_DATABASE), 0o600);
      Deno.chmodSync(app.dataDir, 0o700);
    }
    await app.start();
    app.project = await app.ok("POST", "/v1/projects", { path: app.repo });
    return app;
  } catch (error) {
    await app[Symbol.asyncDispose]();
    throw error;
  }
}

export class App extends Installation {
  #written = 0;

  async start() {
    const daemon = this.daemon = this.spawn(["daemon"]);
    const file = `${this.dataDir}/daemon.json`;
    await until("the daemon to listen", () => {
      assert.equal(daemon.code, undefined, `the daemon exited: ${daemon.stderr}`);
      const info = exists(file) && JSON.parse(Deno.readTextFileSync(file));
      return info.pid === daemon.pid && info;
    });
    this.connect();
  }

  /** To the daemon that is running, whoever started it. */
  connect() {
    const { port } = JSON.parse(Deno.readTextFileSync(`${this.dataDir}/daemon.json`));
    this.url = `http://127.0.0.1:${port}`;
    this.token = Deno.readTextFileSync(`${this.dataDir}/token`).trim();
  }

  async stop() {
    // Windows has no signal that asks.
    if (IS_WINDOWS && this.daemon?.code === undefined) await this.cli(["daemon", "stop"]);
    return await this.daemon?.kill("SIGTERM");
  }

  crash() {
    return this.daemon.kill("SIGKILL");
  }

  async crashAndRestart() {
    await this.crash();
    await this.start();
  }

  fetch(path, init = {}) {
    const headers = { authorization: `Bearer ${this.token}`, ...init.headers };
    return fetch(this.url + path, { ...init, headers });
  }

  /** `{status, headers, body}`. Every successful JSON answer is held to the contract. */
  async api(method, path, body, headers) {
    const response = await this.fetch(path, {
      method,
      body: typeof body === "object" ? JSON.stringify(body) : body,
      headers: { "content-type": "application/json", ...headers },
    });
    const text = await response.text();
    const isJson = text && response.headers.get("content-type") === "application/json";
    const answer = isJson ? JSON.parse(text) : text;
    if (response.ok && isJson && path !== "/mcp") assertMatchesContract(method, path, answer);
    return { status: response.status, headers: response.headers, body: answer };
  }

  /** The body of a request that must succeed. */
  async ok(method, path, body, headers) {
    const answer = await this.api(method, path, body, headers);
    assert.ok(answer.status < 300, `${method} ${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  /** The error of a request that must be refused with `status`. */
  async refused(status, method, path, body, headers) {
    const answer = await this.api(method, path, body, headers);
    assert.equal(answer.status, status, `${method} ${path}: ${JSON.stringify(answer.body)}`);
    return answer.body.error;
  }

  /** Creates a task. `steps`, with any `defaults`, become a workflow of its own. */
  async addTask({ steps, defaults, ...request } = {}) {
    if (steps) {
      request.workflow = `flow-${++this.#written}`;
      this.writeWorkflow(request.workflow, { defaults, steps });
    }
    const body = { project_id: this.project.id, title: "Fix login", ...request };
    return this.task((await this.ok("POST", "/v1/tasks", body)).id);
  }

  /** Uploads a file, and returns its id. */
  async upload(name, body) {
    const response = await this.fetch(`/v1/files?name=${encodeURIComponent(name)}`, {
      method: "POST",
      body,
    });
    assert.equal(response.status, 201);
    return (await response.json()).id;
  }

  /** Waits until the scripted agent has been started `count` times, and returns that call. */
  agentCall(count) {
    return until(`call ${count} of the agent`, () => this.agentCalls()[count - 1]);
  }

  task(id) {
    return new TaskHandle(this, id);
  }

  /** Opens an event stream, replaying from `since` if given. */
  events(path = "/v1/events", since) {
    return openStream(this, path, since);
  }

  async [Symbol.asyncDispose]() {
    await this.stop();
    await super[Symbol.asyncDispose]();
  }
}
