import { atField, notFound } from "../../base/errors.ts";
import { delay } from "../../base/timer.ts";
import { BUILD } from "../../base/version.ts";
import { patchFromForm, settingRows } from "../../config/form.ts";
import { configWarnings, type LiveConfig } from "../../config/live.ts";
import { type Config, configToJson } from "../../config/settings.ts";
import { openApiDocument } from "../../contract/openapi.ts";
import { labelOf } from "../../engine/tasks/history.ts";
import { LiveRuns } from "../../runs/live.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { Daemon } from "../daemon.ts";
import type { Handlers } from "../http/handlers.ts";
import { eventStream } from "../http/sse.ts";
import { describeAgents, describeDaemon } from "../info.ts";

export function daemonHandlers(daemon: Daemon) {
  const { engine, settings } = daemon;
  return {
    health: () => ({ status: "ok", version: BUILD.version }),
    info: () => describeDaemon(daemon),
    openapi: () => openApiDocument(BUILD.version),
    config_get: ({ principal }) =>
      configToJson(principal.kind === "person" ? settings.current : maskSecrets(settings.current)),
    config_patch: ({ body }) => configToJson(settings.patch(body)),
    setting_list: () => describeSettings(settings),
    async setting_set({ params: { key }, body: { text, version } }) {
      await atField(
        "text",
        () => settings.patch(patchFromForm(settings.saved, key, text, version)),
      );
      return describeSettings(settings);
    },
    daemon_stop({ body }) {
      const running = engine.live.all().map(({ run }) => describeRun(engine.store, run));
      if (body.drain) drain(engine.live).then(daemon.stop);
      else daemon.stop();
      return { stopping: true, ...running.length > 0 && { running } };
    },
    agent_list: async ({ query, origin }) => ({
      agents: await describeAgents(engine, query.refresh, origin?.variables),
    }),
    agent_quota({ params: { name }, body: { source, windows } }) {
      if (!engine.agents.adapterOf(name)) throw notFound(`no agent is called "${name}"`);
      engine.quotas.report(name, {
        source,
        windows: windows.map(({ resets_at, ...window }) => (
          { ...window, resetsAt: resets_at ? Date.parse(resets_at) : undefined }
        )),
      });
    },
    events({ query: { types: list = "", project_id, runs }, request }) {
      const types = list.split(",").map((type) => type.trim()).filter(Boolean);
      return eventStream(daemon, request, {
        runs,
        matches: (event) =>
          (types.length === 0 || types.includes(event.type)) &&
          (project_id === undefined || event.project_id === project_id),
      });
    },
  } satisfies Partial<Handlers>;
}

function describeSettings(settings: LiveConfig) {
  const { file, saved, current } = settings;
  const warnings = configWarnings(saved, Deno.env.toObject());
  return { file, fault: settings.fault(), warnings, settings: settingRows(saved, current) };
}

const MASK = "[redacted]";

/** The settings, without those in which people keep credentials. */
function maskSecrets(settings: Config): Config {
  const { environment, notify } = settings;
  const set = Object.fromEntries(Object.keys(environment.set).map((name) => [name, MASK]));
  return {
    ...settings,
    environment: { ...environment, set },
    notify: { ...notify, command: notify.command.map(() => MASK) },
  };
}

function describeRun({ tasks, chats }: Store, run: RunRecord) {
  const [owner, row] = run.task_id === null
    ? ["chat" as const, chats.get(run.chat_id!)!]
    : ["task" as const, tasks.get(run.task_id)!];
  return { owner, id: row.id, title: row.title, step: labelOf(run) };
}

/** A run that waits for a person is not waited for, as it may do so all night. */
async function drain(live: LiveRuns): Promise<void> {
  live.draining = true;
  while (live.all().some(({ isAsking }) => !isAsking)) await delay(100);
}
