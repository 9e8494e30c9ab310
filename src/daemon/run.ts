import type { Background } from "../base/background.ts";
import { conflict, messageOf, VincentError } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { timestamp } from "../base/time.ts";
import { BUILD } from "../base/version.ts";
import { createChats } from "../chats/chats.ts";
import { Dispatcher } from "../chats/delegation/dispatch.ts";
import { LandedArchiver } from "../maintenance/landed.ts";
import { recoverChats } from "../chats/recovery.ts";
import { type Dirs, paths } from "../config/dirs.ts";
import { LiveConfig } from "../config/live.ts";
import { removeTree } from "../disk/tree.ts";
import type { Engine } from "../engine/engine.ts";
import { recoverTasks } from "../engine/recovery.ts";
import { adoptNewDatabase, adoptRestoredDatabase } from "../maintenance/backup/adopt.ts";
import { Backups } from "../maintenance/backup/backups.ts";
import { noteMerges } from "../engine/github/merged.ts";
import { Eraser } from "../maintenance/eraser.ts";
import { OrphanCensus } from "../maintenance/gc/census.ts";
import { Indexer } from "../maintenance/indexer.ts";
import { startNotifying } from "../maintenance/notify/notify.ts";
import { finishRemovals } from "../maintenance/project-remains.ts";
import { removeReplacedExecutable } from "../maintenance/update/swap.ts";
import { UpdateWatch } from "../maintenance/update/watch.ts";
import { identify } from "../process/orphans.ts";
import { userEnvironment } from "../process/self.ts";
import { installShim } from "../process/shim.ts";
import { processTable } from "../process/system/current.ts";
import { installGitGuard } from "../runs/git-guard/install.ts";
import { recoverRuns } from "../runs/recovery.ts";
import { Landings } from "../shipping/land/queue.ts";
import { Triggers } from "../triggers/triggers.ts";
import { recoverRestoring } from "../workspaces/checkpoints.ts";
import { recoverScratches } from "../workspaces/scratch.ts";
import { assemble, bestEffort } from "./assemble.ts";
import { lockDataDir, provideToken, publish } from "./claim.ts";
import type { Daemon } from "./daemon.ts";
import { allHandlers } from "./handlers/all.ts";
import { createApp } from "./http/app.ts";
import { listen } from "./http/server.ts";
import { createLog } from "./log.ts";
import { withMcp } from "./mcp/endpoints.ts";
import { watchProcess } from "./signals.ts";
import { triggerRequests } from "./trigger-requests.ts";
import { WebSessions } from "./web/sessions.ts";
import { finishingPicks } from "../engine/actions/pick.ts";

/** Holds the marker of the helpers of the daemon that is running, or that last crashed. */
const HELPERS_NOTE = "git_marker";

/** Runs until a signal or the stop route. Throws `VincentError` if it cannot start. */
export async function runDaemon(dirs: Dirs): Promise<void> {
  const { logs, logFile, worktrees, transcripts } = paths(dirs);
  let settings: LiveConfig | undefined;
  const log = createLog(logFile, () => settings?.current.log_level ?? "info");
  try {
    using _lock = await lockDataDir(dirs);
    for (const path of [logs, worktrees, transcripts]) {
      Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
    }
    using opened = settings = LiveConfig.open(dirs, log);
    await serve(dirs, opened, log);
    log.info("daemon stopped");
  } catch (cause) {
    // `daemon start` shows the end of the log, and has no other way to learn the fix.
    const hint = cause instanceof VincentError ? cause.hint : undefined;
    log.error("daemon failed", { error: messageOf(cause), ...hint && { hint } });
    if (cause instanceof VincentError) throw cause;
    throw conflict(`the daemon cannot run: ${messageOf(cause)}`, { cause });
  }
}

async function serve(dirs: Dirs, settings: LiveConfig, log: Logger): Promise<void> {
  await using resources = new AsyncDisposableStack();
  const stopRequest = Promise.withResolvers<void>();
  resources.use(watchProcess(log, stopRequest.resolve));
  const engine = assemble(dirs, settings, log, resources);
  await adoptRestoredDatabase(engine);
  await adoptNewDatabase(engine);
  await using _notifying = startNotifying(engine);

  const drained = new AbortController();
  const daemon: Daemon = {
    engine,
    settings,
    chats: createChats(engine),
    updates: new UpdateWatch(settings, log),
    backups: new Backups(engine),
    orphans: new OrphanCensus(engine),
    landings: new Landings(engine),
    triggers: new Triggers(engine, triggerRequests(engine)),
    sessions: new WebSessions(),
    startedAt: Date.now(),
    address: () => server.address,
    stop: stopRequest.resolve,
    drained: drained.signal,
  };
  const identifying = identify(Deno.pid);
  await takeOver(engine);
  const identity = await identifying ?? undefined;
  if (!identity) await warnIfProcessesAreHidden(log);
  await using server = serveApi(daemon);
  const host = server.host === "127.0.0.1" ? undefined : server.host;
  const variables = Object.keys(userEnvironment());
  const started_at = timestamp(daemon.startedAt);
  resources.use(
    publish(dirs, { host, port: server.port, pid: Deno.pid, identity, started_at, variables }),
  );
  log.info("daemon started", { version: BUILD.version, pid: Deno.pid, listen: server.address });

  // Outlasts the work, so that a backup under way has the steps' grace in which to finish.
  await using _upkeep = runInBackground(settings, [
    new Indexer(engine),
    new Eraser(engine),
    daemon.updates,
    daemon.backups,
    daemon.orphans,
    engine.trash,
  ]);
  await workUntil(stopRequest.promise, daemon);
  engine.statuses.flush();
  bestEffort(log, () => engine.store.saveNote(HELPERS_NOTE, ""));
  drained.abort();
}

/** Clears up after the last daemon, before any request is answered or any work begun. */
async function takeOver(engine: Engine): Promise<void> {
  const { store, git, dirs } = engine;
  const unchecked = await recoverRuns(engine, store.note(HELPERS_NOTE));
  store.saveNote(HELPERS_NOTE, git.marker);
  recoverTasks(engine, unchecked);
  await recoverChats(engine);
  await finishRemovals(engine);
  await recoverRestoring(engine);
  await recoverScratches(engine, store.tasks.landing().map(({ id }) => id));
  engine.environments.prune();
  await removeTree(paths(dirs).running);
  installShim(paths(dirs).bin);
  installGitGuard(paths(dirs).bin);
  removeReplacedExecutable();
}

async function warnIfProcessesAreHidden(log: Logger): Promise<void> {
  await processTable().catch((error) => {
    log.warn("what steps leave running cannot be found or ended", { error: messageOf(error) });
  });
}

function serveApi(daemon: Daemon) {
  const { engine: { dirs, mcp, live }, settings, sessions } = daemon;
  const keys = { token: provideToken(dirs), sessions, live };
  const api = createApp(daemon, allHandlers(daemon), keys);
  const served = withMcp(daemon, api.fetch, keys);
  const server = listen(settings.current.listen, served.all);
  mcp.servedBy({ origin: `http://${server.address}`, fetch: served.steps });
  return server;
}

async function workUntil(stopRequest: Promise<void>, daemon: Daemon): Promise<void> {
  const { engine, settings, chats, landings, triggers } = daemon;
  const { scheduler, githubTick, agents, store, log } = engine;
  githubTick.onOpenPulls = (...found) => noteMerges(engine, ...found);
  // The last is told to stop first, and the dispatcher counts on the chats' work having been told.
  const work: Background[] = [
    scheduler,
    new Dispatcher(chats),
    chats.work,
    landings,
    triggers,
    githubTick,
    engine.pods,
  ];
  work.push(finishingPicks(engine));
  work.push(new LandedArchiver(engine));
  await using _work = runInBackground(settings, work);
  // Fills the probe cache, so that the first task and the first listing need not wait for it.
  agents.describe().catch((error) => log.warn("probe failed", { error: messageOf(error) }));

  await stopRequest;
  log.info("daemon stopping");
  bestEffort(log, () => store.events.append("daemon.shutting_down", {}));
}

/** Starts each in order. Disposal stops them all at once, since one may be waiting on another. */
export function runInBackground(settings: LiveConfig, all: Background[]): AsyncDisposable {
  for (const each of all) {
    each.start?.();
    settings.onChange(() => each.onConfigChange?.());
  }
  return {
    async [Symbol.asyncDispose]() {
      await Promise.all(all.toReversed().map((each) => each.stop()));
    },
  };
}
