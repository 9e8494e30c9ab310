import { until } from "./wait.ts";

/** Starts a free chat in the app's project. */
export async function startChat(app, request = {}) {
  const body = { project_id: app.project.id, title: "Think aloud", ...request };
  return new ChatHandle(app, await app.ok("POST", "/v1/chats", body));
}

/** Opens a chat on a stopped task. */
export async function openChat(task, request) {
  return new ChatHandle(task.app, await task.act("chat", request));
}

export class ChatHandle {
  /** `opened` is the chat as it was first answered. */
  constructor(app, opened) {
    this.app = app;
    this.opened = opened;
    this.id = opened.id;
    this.path = `/v1/chats/${opened.id}`;
    this.worktree = opened.worktree_path;
  }

  async get() {
    return (await this.app.ok("GET", this.path)).chat;
  }

  async turns() {
    return (await this.app.ok("GET", this.path)).turns;
  }

  act(action, body) {
    return this.app.ok("POST", `${this.path}/${action}`, body);
  }

  refuses(action, body, status = 409) {
    return this.app.refused(status, "POST", `${this.path}/${action}`, body);
  }

  send(message) {
    return this.act("send", { message });
  }

  reaches(state) {
    return until(`chat ${this.id} to be ${state}`, async () => {
      const chat = await this.get();
      return chat.state === state && chat;
    });
  }

  /** Waits for the newest turn to end, and returns it. */
  async settles() {
    await this.reaches("idle");
    return (await this.turns()).at(-1);
  }

  async say(message) {
    await this.send(message);
    return await this.settles();
  }
}
