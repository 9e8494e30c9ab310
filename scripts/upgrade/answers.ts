import { delay } from "../../src/base/timer.ts";
import type { Answer, ChatAnswer, Release } from "./release.ts";

const TASKS = "/tasks?archived=all&include_children=true";
const CHATS = "/chats?archived=all";
const FORMATS = ["raw", "normalized"];

/** What the release answers to each GET route, by its path. A stream is a list of events. */
export async function recordAnswers(app: Release): Promise<Record<string, unknown>> {
  const answers: Record<string, unknown> = {};
  for (const path of await routes(app)) {
    const response = await app.fetch("GET", path, undefined, { "last-event-id": "0" });
    const type = response.headers.get("content-type") ?? "";
    if (!response.ok) {
      answers[path] = { status: response.status, code: (await response.json()).error.code };
    } else if (type.startsWith("text/event-stream")) answers[path] = await storedEvents(response);
    else answers[path] = await (type === "application/json" ? response.json() : response.text());
  }
  return answers;
}

async function routes(app: Release): Promise<string[]> {
  const tasks = await app.call<Answer[]>("GET", TASKS);
  const { chats } = await app.call<{ chats: Answer[] }>("GET", CHATS);
  const since = new Date(Date.now() - 3_600_000).toISOString();
  return [
    ...[TASKS, "/tasks", CHATS, "/chats", "/events", "/projects"],
    ...["/projects/1/scratch", "/projects/1/scratch/plan.md"],
    "/inbox?project_id=1&coordinator=session:default",
    ...["/triggers/alerts", "/triggers/alerts/deliveries"],
    ...["agent", "model", "workflow"].map((by) => `/stats?by=${by}&since=${since}`),
    ...(await Promise.all(tasks.map((task) => taskRoutes(app, task)))).flat(),
    ...(await Promise.all(chats.map((chat) => chatRoutes(app, chat)))).flat(),
  ];
}

async function taskRoutes(app: Release, { id }: Answer): Promise<string[]> {
  const runs = await app.call<Answer[]>("GET", `/tasks/${id}/steps`);
  const transcripts = runs.filter((run) => run.transcript_path)
    .flatMap((run) => FORMATS.map((format) => `/steps/${run.id}/transcript?format=${format}`));
  const parts = ["/steps", "/workflow", "/diff", "/diff?by=lane", "/comments", "/events"];
  return ["", ...parts, ...transcripts].map((part) => `/tasks/${id}${part}`);
}

async function chatRoutes(app: Release, { id, coordinator }: Answer): Promise<string[]> {
  const { turns } = await app.call<ChatAnswer>("GET", `/chats/${id}`);
  const transcripts = turns
    .flatMap(({ seq }) => FORMATS.map((format) => `/turns/${seq}/transcript?format=${format}`));
  const peek = coordinator ? [`/subagents/${id}/peek`] : [];
  return [...["", "/events", ...transcripts].map((part) => `/chats/${id}${part}`), ...peek];
}

/** Nothing marks the end of the stored events, but they come at once and nothing else happens. */
async function storedEvents(response: Response): Promise<unknown[]> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk; (chunk = await Promise.race([reader.read(), delay(300)]));) text += chunk.value;
  await reader.cancel();
  return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data!));
}
