import { isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { KeyedLock } from "../../base/lock.ts";
import { textAt } from "../../disk/lookup.ts";
import { writeAtomically } from "../../disk/write.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { branchRef } from "../../git/refs.ts";
import type { SharedFiles } from "../../process/cluster/place.ts";
import type { Pod } from "../../process/cluster/pod.ts";
import { END_ALL } from "../../process/cluster/scripts.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { attachedFiles, type Carried, carriedFiles, filesAt } from "./carried.ts";
import { fileWithin, signatureOf } from "./carried.ts";
import { parseReply, type Reply, takeCheckout, takeFiles, takeObjects } from "./fetch.ts";
import { ENVIRONMENT, GLOBAL_IGNORE, REPORT, SESSIONS_PACK } from "./scripts.ts";
import { ship } from "./send.ts";
import { isSameCheckout, NONE, readState, type State } from "./state.ts";

/** In the worktree's git directory, so that both go when it does. */
const RECORD = "VINCENT_POD";
const SESSIONS = "VINCENT_POD_SESSIONS";

/** What the pod had when it was last sent or fetched. It outlives the daemon. */
interface Shared {
  pod: string;
  state: State;
  /** Our index by then, which differs from the pod's if only that has conflicts. */
  stagedHere: string;
  sessions?: string;
}

interface Subject {
  pod: Pod;
  checkout: Repo;
  worktree: Repo;
  /** As it is now. */
  workspace(): Workspace;
}

/**
 * Keeps a worktree and its pod alike. Each direction applies only what its side has changed since
 * the state that they last shared, so it does not matter how a change came about, and runs that
 * overlap do not undo each other.
 */
export class Mirror implements SharedFiles {
  users = 0;
  lastUsed = Date.now();
  /** No program is at work in the pod but those that we follow, and no work is left there. */
  isSettled = false;
  /** The pod's own, which has the values of its Secrets. */
  variables: Record<string, string> = {};
  readonly #lock = new KeyedLock<void>();
  /** By their path in the pod. */
  readonly #carried = new Map<string, string>();
  readonly #refs = new Map<string, string>();
  readonly #alsoCarried = new Map<string, string>();

  constructor(private readonly subject: Subject) {}

  use(): Disposable {
    this.users++;
    return { [Symbol.dispose]: () => void (this.users--, this.lastUsed = Date.now()) };
  }

  unsettle(): void {
    this.isSettled = false;
  }

  /** Has a file or folder of ours go along from now on. */
  carry(from: string, to: string): void {
    this.#alsoCarried.set(to, from);
  }

  /** Whether the pod has yet to be sent anything. */
  async isEmpty(): Promise<boolean> {
    return !await this.#shared();
  }

  /** Ends what a crash or an outage has left running, and brings back its work. */
  async settle(signal?: AbortSignal): Promise<void> {
    if (this.isSettled || this.users > 0) return;
    if (!await this.isEmpty()) {
      const script = `${END_ALL}\n${ENVIRONMENT}`;
      this.variables = variablesIn(
        await this.subject.pod.call("end programs in", script, { signal }),
      );
      await this.fetch("", signal);
    }
    this.isSettled = true;
  }

  send(signal?: AbortSignal): Promise<void> {
    return this.#lock.run(undefined, () => this.#send(signal));
  }

  async sendAttached(signal: AbortSignal): Promise<void> {
    const attached = await attachedFiles(this.subject.worktree);
    if (attached.some(({ to }) => !this.#carried.has(to))) await this.send(signal);
  }

  fetch(folder: string, signal?: AbortSignal): Promise<string[]> {
    return this.#lock.run(undefined, () => this.#fetch(folder, signal));
  }

  async #send(signal?: AbortSignal): Promise<void> {
    const { pod, worktree } = this.subject;
    const { branch } = this.subject.workspace();
    const shared = await this.#shared();
    const from = shared?.state;
    const [to, refs, carried] = await Promise.all([
      readState(worktree, branch, from?.files),
      this.#changedRefs(!shared),
      this.#changedFiles(!shared),
    ]);
    const isIndexChanged = !from || !isSameCheckout(from, to) || from.merging !== to.merging ||
      shared.stagedHere !== to.staged;
    if (!isIndexChanged && from.files === to.files && refs.length + carried.length === 0) return;
    const knownIds = [...this.#refs.values()];
    const shipment = { branch, from, to, isIndexChanged, refs, knownIds, carried };
    const environ = await ship(worktree, pod, shipment, signal);
    if (!from) this.variables = variablesIn(environ);
    for (const [name, id] of refs) this.#refs.set(name, id);
    for (const { to, entry } of carried) this.#carried.set(to, signatureOf(entry));
    const state = isIndexChanged ? to : { ...to, staged: from.staged };
    await this.#record({ ...shared, pod: pod.name, state, stagedHere: to.staged });
  }

  async #fetch(folder: string, signal?: AbortSignal): Promise<string[]> {
    const { pod, worktree } = this.subject;
    const { branch, kind } = this.subject.workspace();
    const shared = await this.#shared();
    if (!shared) return [];
    const { state: base, sessions = NONE } = shared;
    const gitDir = await gitDirOf(worktree);
    const args = [worktree.path, gitDir, branch, base.head, base.tip, base.files, sessions, folder];
    const reply = parseReply(await pod.call("fetch the files from", REPORT, { args, signal }));
    const there = reply.state;
    const next = { ...shared, state: there, sessions: reply.sessions?.tree ?? shared.sessions };
    const notes: string[] = [];
    if (!isDeepStrictEqual(there, base)) {
      await takeObjects(worktree, reply, base);
      const sides = { base, there, here: await readState(worktree, branch, base.files) };
      notes.push(...await takeFiles(worktree, sides));
      // A scratch worktree only borrows the name of its task's branch.
      notes.push(...await takeCheckout(worktree, kind === "scratch" ? undefined : branch, sides));
      if (there.staged !== base.staged || there.head !== base.head) {
        next.stagedHere = there.staged !== NONE
          ? there.staged
          : (await worktree.must(["rev-parse", `${there.head}^{tree}`])).text;
      }
    }
    await this.#takeIncluded(reply);
    if (reply.sessions) writeAtomically(join(gitDir, SESSIONS), reply.sessions.bytes, 0o600);
    if (!isDeepStrictEqual(next, shared)) await this.#record(next);
    return notes;
  }

  /** Only files that we have sent, and that are still as we sent them. */
  async #takeIncluded({ edited }: Reply): Promise<void> {
    for (const [path, bytes] of edited) {
      if (isAbsolute(path) || !this.#carried.has(path)) continue;
      const [file] = await fileWithin(this.subject.worktree, path);
      if (!file?.entry.isFile || signatureOf(file.entry) !== this.#carried.get(path)) continue;
      writeAtomically(file.from, bytes, file.entry.mode! & 0o777);
    }
  }

  /** The base branch, for a merge or a diff there, and at first the tags, for `git describe`. */
  async #changedRefs(isFirst: boolean): Promise<[string, string][]> {
    const { base_branch: base } = this.subject.workspace();
    const list = async (...args: string[]) =>
      (await this.subject.worktree.must([
        "for-each-ref",
        "--format=%(refname) %(objectname)",
        ...args,
      ]))
        .lines.map((line) => line.split(" ") as [string, string]);
    const refs = await list(branchRef(base), `refs/remotes/origin/${base}`);
    if (isFirst) refs.push(...await list("--merged=HEAD", "refs/tags"));
    return refs.filter(([name, id]) => this.#refs.get(name) !== id);
  }

  async #changedFiles(isFirst: boolean): Promise<Carried[]> {
    const { checkout, worktree } = this.subject;
    const found = await Promise.all([
      carriedFiles(checkout, worktree),
      ...[...this.#alsoCarried].map(([to, from]) => filesAt(from, to)),
      isFirst ? filesAt(await globalIgnoreFile(worktree), GLOBAL_IGNORE) : [],
      isFirst ? filesAt(join(await gitDirOf(worktree), SESSIONS), SESSIONS_PACK) : [],
    ]);
    return found.flat().filter(({ to, entry }) => this.#carried.get(to) !== signatureOf(entry));
  }

  async #shared(): Promise<Shared | undefined> {
    const text = await textAt(join(await gitDirOf(this.subject.worktree), RECORD));
    const shared: Shared | undefined = text ? JSON.parse(text) : undefined;
    return shared?.pod === this.subject.pod.name ? shared : undefined;
  }

  async #record(shared: Shared): Promise<void> {
    const path = join(await gitDirOf(this.subject.worktree), RECORD);
    writeAtomically(path, JSON.stringify(shared), 0o644);
  }
}

function variablesIn(environ: Uint8Array): Record<string, string> {
  const found = new TextDecoder().decode(environ).matchAll(/([^=\0]+)=([^\0]*)\0/g);
  return Object.fromEntries([...found].map(([, name, value]) => [name, value]));
}

async function globalIgnoreFile(repo: Repo): Promise<string> {
  const { HOME = "", XDG_CONFIG_HOME } = repo.git.env(repo.path);
  return await repo.ask(["config", "--type=path", "core.excludesFile"]) ??
    join(XDG_CONFIG_HOME || join(HOME, ".config"), "git", "ignore");
}
