import { existsSync } from "node:fs";
import { join } from "node:path";
import { delay } from "../../src/base/timer.ts";
import { run } from "../command.ts";
import { Installation } from "../installation.ts";

/** The few fields that are read here. The contract is today's, and may not be the release's. */
export interface Answer {
  id: number;
  state: string;
  landing?: object | null;
  transcript_path?: string | null;
  coordinator?: string;
}

export interface ChatAnswer {
  chat: Answer;
  turns: { seq: number; state: string }[];
}

export async function until(what: string, holds: () => Promise<boolean> | boolean): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!await holds()) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await delay(30);
  }
}

/** An installation of a released build, driven over HTTP. */
export class Release extends Installation {
  readonly scratch = join(this.root, "scratch");

  #daemon(): { pid: number; port: number } {
    return JSON.parse(Deno.readTextFileSync(join(this.data, "daemon.json")));
  }

  fetch(method: string, path: string, body?: object, headers = {}): Promise<Response> {
    const token = Deno.readTextFileSync(join(this.data, "token")).trim();
    return fetch(`http://127.0.0.1:${this.#daemon().port}/v1${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    });
  }

  async call<T = Answer>(method: string, path: string, body?: object, headers = {}): Promise<T> {
    const response = await this.fetch(method, path, body, headers);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }

  reaches(task: string, state: string): Promise<void> {
    return until(`${task} to be ${state}`, async () => {
      const answer = await this.call("GET", task);
      return answer.state === state && !answer.landing;
    });
  }

  /** Gives the new task's route, once it is in `state`. */
  async addTask(title: string, workflow: string, state: string, more = {}): Promise<string> {
    const { id } = await this.call("POST", "/tasks", { project_id: 1, title, workflow, ...more });
    await this.reaches(`/tasks/${id}`, state);
    return `/tasks/${id}`;
  }

  async act(task: string, action: string, body: object, state: string): Promise<void> {
    await this.call("POST", `${task}/${action}`, body);
    await this.reaches(task, state);
  }

  chatReaches(chat: string, state: string): Promise<void> {
    return until(`${chat} to be ${state}`, async () => {
      const answer = await this.call<ChatAnswer>("GET", chat);
      return answer.turns.length > 0 && answer.chat.state === state;
    });
  }

  async say(chat: string, message: string, state = "idle"): Promise<void> {
    await this.call("POST", `${chat}/send`, { message });
    await this.chatReaches(chat, state);
  }

  /** Waits for a command to arrive at the `hold` of that name. */
  isHeld(name: string): Promise<void> {
    return until(`${name} to be held`, () => existsSync(join(this.scratch, `held-${name}`)));
  }

  shell(script: string): Promise<string> {
    return run(["sh", "-ec", script], this.options);
  }

  async crash(): Promise<void> {
    const answers = () => this.call("GET", "/health").then(() => true, () => false);
    Deno.kill(this.#daemon().pid, "SIGKILL");
    await until("the daemon to die", async () => !await answers());
  }
}
