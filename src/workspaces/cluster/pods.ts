// The life of each workspace's pod. Its row names the pod before that is made.
import type { Background } from "../../base/background.ts";
import { MINUTE_MS } from "../../base/duration.ts";
import { messageOf } from "../../base/errors.ts";
import { KeyedLock } from "../../base/lock.ts";
import type { Logger } from "../../base/logger.ts";
import { after, delay } from "../../base/timer.ts";
import type { Dirs } from "../../config/dirs.ts";
import type { Config } from "../../config/settings.ts";
import { sha256 } from "../../disk/sha256.ts";
import type { Git } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { ClusterBusy, MAX_LOST_PODS, PodLost } from "../../process/cluster/errors.ts";
import { Kubectl, KUBERNETES } from "../../process/cluster/kubectl.ts";
import { Pod } from "../../process/cluster/pod.ts";
import { INSTALL } from "../../process/cluster/scripts.ts";
import { stateOf } from "../../process/cluster/status.ts";
import type { Store } from "../../store/store.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { holdsSlot } from "../../task/states.ts";
import { forgetSetup } from "../ready/stage.ts";
import { Mirror } from "./mirror.ts";
import { INSTALLATION_LABEL, installationId, labelsOf, manifestFor } from "./order.ts";
import { newPodName, readTemplate } from "./order.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import { isUnlocked } from "../../git/encrypted.ts";

/** How long work that has no queue to go back to waits for room. */
const ROOM_PATIENCE_MS = 15 * MINUTE_MS;
const ASK_AGAIN_MS = 5_000;
const LONGEST_TICK_MS = 30_000;
/** A pod that was used this recently is between two programs. */
const RECENT_MS = 5_000;

interface Services {
  dirs: Dirs;
  config(): Config;
  log: Logger;
  store: Store;
  git: Git;
}

export interface WorkspacePod {
  pod: Pod;
  mirror: Mirror;
}

export interface PodRequest {
  signal?: AbortSignal;
  /** False to keep a pod that was made from other settings. */
  replaces?: boolean;
  /** False to throw `ClusterBusy` at once. */
  waits?: boolean;
}

export class Pods implements Background {
  /** By workspace id, as is the lock. */
  readonly #known = new Map<number, WorkspacePod>();
  readonly #lock = new KeyedLock<number>();
  /** Those that could not be deleted yet. */
  readonly #doomed = new Set<Pod>();
  readonly #stopping = new AbortController();
  #timer?: Disposable;
  #tidying?: Promise<unknown>;

  constructor(private readonly services: Services) {}

  /** A pod that the last daemon left may have an agent at work, which spends money. */
  start(): void {
    for (const workspace of this.services.store.workspaces.withPods()) this.#adopt(workspace);
    this.#tick();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#timer?.[Symbol.dispose]();
    await this.#tidying;
  }

  /** The workspace's pod, ready and with its files. Throws `ContainerError`. */
  async provide(workspace: Workspace, image: string, request: PodRequest): Promise<WorkspacePod> {
    const { signal, waits = true } = request;
    const due = performance.now() + ROOM_PATIENCE_MS;
    for (let lost = 0;;) {
      try {
        return await this.#lock.run(workspace.id, () => this.#provide(workspace, image, request));
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof PodLost) {
          if (++lost > MAX_LOST_PODS) throw new ContainerError(error.message);
          continue;
        }
        if (!(error instanceof ClusterBusy)) throw error;
        this.#makeRoom();
        if (!waits || performance.now() > due) throw error;
        await delay(ASK_AGAIN_MS, signal);
      }
    }
  }

  /** What is only in the pod goes with it. A failure is logged, and it is tried again. */
  remove(workspace: Workspace): Promise<void> {
    return this.#lock.run(workspace.id, () => this.#remove(workspace));
  }

  /** Work that an outage has kept in the pod must not arrive after a rewind. */
  async removeUnsettled(workspace: Workspace): Promise<void> {
    if (this.#adopt(workspace)?.mirror.isSettled === false) await this.remove(workspace);
  }

  async #provide(workspace: Workspace, image: string, { signal, replaces = true }: PodRequest) {
    const { config, dirs, store } = this.services;
    const { context, namespace } = config().kubernetes;
    const template = readTemplate(dirs, config().kubernetes);
    const recipe = sha256(JSON.stringify([image, context, namespace, template, INSTALL]));
    let own = this.#adopt(workspace);
    if (own) {
      const isOutdated = replaces && own.mirror.users === 0 &&
        store.workspaces.get(workspace.id)?.container?.recipe !== recipe;
      // Settings are often changed because the old cluster does not answer.
      const { mirror } = own;
      const isUsable = await this.#recover(own, signal).catch((error) => {
        if (!isOutdated || mirror.isStranded || signal?.aborted) throw error;
      });
      if (!isUsable || isOutdated) own = void await this.#remove(workspace);
    }
    own ??= await this.#create(workspace, { image, recipe }, signal);
    using _use = own.mirror.use();
    if (!await own.mirror.isEmpty()) return own;
    try {
      await own.pod.ready(signal);
      await forgetSetup(this.services.git.at(workspace.path));
      await own.mirror.send(signal);
      own.mirror.isSettled = true;
      return own;
    } catch (error) {
      if (!(error instanceof ClusterBusy)) await this.#remove(workspace);
      throw error;
    }
  }

  /** Whether a pod from earlier can be used, once all its work has come back. */
  async #recover({ pod, mirror }: WorkspacePod, signal?: AbortSignal): Promise<boolean> {
    const found = await pod.kubectl.find(pod.name, signal);
    const isOurs = found?.metadata.labels?.[INSTALLATION_LABEL] ===
      installationId(this.services.dirs);
    if (!isOurs || stateOf(found).kind === "gone") return false;
    // With no work to wait for, another is quicker than a node that may never answer.
    if (stateOf(found).kind === "silent" && mirror.isSettled && mirror.users === 0) return false;
    try {
      await mirror.settle(signal);
      return true;
    } catch (error) {
      if (mirror.isStranded || signal?.aborted) throw error;
      this.#warn("cannot bring back a pod's work", pod, error);
      return false;
    }
  }

  async #create(
    workspace: Workspace,
    { image, recipe }: { image: string; recipe: string },
    signal?: AbortSignal,
  ): Promise<WorkspacePod> {
    const { config, dirs, git, log, store } = this.services;
    const { id, kind, task_id, path } = workspace;
    if (await isUnlocked(git.at(path))) {
      throw new ContainerError(
        "This repository uses git-crypt, and a pod would commit its secrets unencrypted.\n" +
          'Run its tasks on the host, with container.image: "" in the workflow.',
      );
    }
    const { context, namespace } = config().kubernetes;
    const name = newPodName(`task-${task_id}${kind === "scratch" ? "-aside" : ""}`);
    const order = { name, image, taskId: task_id!, paths: [path, await gitDirOf(git.at(path))] };
    const manifest = manifestFor(dirs, config().kubernetes, order);
    const container = { runtime: KUBERNETES, recipe, pod: { name, context, namespace } };
    const own = this.#adopt(store.workspaces.update(id, { container })!)!;
    await own.pod.kubectl.create(manifest, signal);
    log.info("created a pod", { task: task_id, name, image });
    return own;
  }

  /** The pod that the row names, if any. The row is gone already when a project is removed. */
  #adopt(workspace: Workspace): WorkspacePod | undefined {
    const { store, git, log } = this.services;
    const current = () => store.workspaces.get(workspace.id) ?? workspace;
    const named = current().container?.pod;
    if (!named || this.#known.has(workspace.id)) return this.#known.get(workspace.id);
    const pod = new Pod(new Kubectl(named), named.name, log);
    const project = store.projects.get(workspace.project_id)?.path ?? workspace.path;
    const repos = {
      checkout: git.asIn(workspace.path).at(project),
      worktree: git.at(workspace.path),
    };
    const own = { pod, mirror: new Mirror({ pod, ...repos, workspace: current }) };
    this.#known.set(workspace.id, own);
    this.#schedule();
    return own;
  }

  async #remove(workspace: Workspace): Promise<void> {
    const { store, git } = this.services;
    const own = this.#adopt(workspace);
    if (!own) return;
    // The dependencies go with the pod. A worktree that is gone needs no telling.
    await forgetSetup(git.at(workspace.path)).catch(() => {});
    await this.#delete(own.pod);
    store.workspaces.update(workspace.id, { container: null });
    this.#known.delete(workspace.id);
  }

  async #delete(pod: Pod): Promise<void> {
    try {
      await pod.kubectl.delete(labelsOf(this.services.dirs, pod.name));
      this.#doomed.delete(pod);
    } catch (error) {
      if (!this.#doomed.has(pod)) this.#warn("cannot delete a pod", pod, error);
      if (error instanceof ClusterBusy) this.#doomed.add(pod);
    }
  }

  /** Pods that only wait for a person must not keep others from the cluster. */
  #makeRoom(): void {
    for (const id of this.#known.keys()) void this.#tidy(id, RECENT_MS, { sparesQueued: true });
  }

  #schedule(): void {
    if (this.#stopping.signal.aborted || this.#known.size + this.#doomed.size === 0) return;
    const tickMs = Math.min(LONGEST_TICK_MS, this.services.config().kubernetes.idle_timeout / 2);
    this.#timer ??= after(tickMs, () => this.#tick());
  }

  #tick(): void {
    const { idle_timeout } = this.services.config().kubernetes;
    this.#tidying = Promise.all([
      ...[...this.#known.keys()].map((id) => this.#tidy(id, idle_timeout)),
      ...[...this.#doomed].map((pod) => this.#delete(pod)),
    ]).finally(() => {
      this.#timer?.[Symbol.dispose]();
      this.#timer = undefined;
      this.#schedule();
    });
  }

  /** Brings back what a pod still holds, and removes it if it has been idle for so long. */
  async #tidy(id: number, idleMs: number, { sparesQueued = false } = {}): Promise<void> {
    const { store } = this.services;
    const own = this.#known.get(id);
    const workspace = store.workspaces.get(id);
    if (!own || !workspace) return;
    const { pod, mirror } = own;
    const isNeeded = () => {
      const state = store.tasks.get(workspace.task_id!)?.state ?? "archived";
      if (mirror.users > 0 || mirror.isStranded) return true;
      if (workspace.kind === "scratch" || holdsSlot(state)) return true;
      return state === "queued" && sparesQueued;
    };
    if (isNeeded()) return void (mirror.lastUsed = Date.now());
    await this.#lock.run(id, async () => {
      if (this.#known.get(id) !== own || this.#stopping.signal.aborted) return;
      const signal = AbortSignal.any([this.#stopping.signal, AbortSignal.timeout(MINUTE_MS)]);
      const isUsable = mirror.isSettled || await this.#recover(own, signal);
      if (isNeeded() || (isUsable && Date.now() - mirror.lastUsed < idleMs)) return;
      await this.#remove(workspace);
    }).catch((error) => {
      const isPassing = error instanceof ClusterBusy || error instanceof PodLost;
      if (!isPassing) this.#warn("cannot remove an idle pod", pod, error);
    });
  }

  #warn(message: string, { name }: Pod, error: unknown): void {
    this.services.log.warn(message, { pod: name, error: messageOf(error) });
  }
}
