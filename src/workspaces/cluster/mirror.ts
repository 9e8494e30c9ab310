import { isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { KeyedLock } from "../../base/lock.ts";
import { shellWord } from "../../base/text.ts";
import { textAt } from "../../disk/lookup.ts";
import { writeAtomically } from "../../disk/write.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { branchRef } from "../../git/refs.ts";
import { PodLost } from "../../process/cluster/errors.ts";
import type { SharedFiles } from "../../process/cluster/place.ts";
import type { Pod } from "../../process/cluster/pod.ts";
import { END_ALL } from "../../process/cluster/scripts.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { attachedFiles, type Carried, carriedFiles, filesAt } from "./carried.ts";
import { fileWithin, signatureOf } from "./carried.ts";
import { parseReply, type Reply, takeCheckout, takeFiles, takeObjects } from "./fetch.ts";
import { findHooks, type Hooks } from "./hooks.ts";
import { ENVIRONMENT, GLOBAL_IGNORE, REPORT, SESSIONS_PACK } from "./scripts.ts";
import { ship } from "./send.ts";
import { isSameCheckout, NONE, readState, type State } from "./state.ts";

/** In the worktree's git directory, so that both go when it does. */
const RECORD = "VINCENT_POD";
const SESSIONS = "VINCENT_POD_SESSIONS";
/** Marks the signature of a file that came back. It is sent again, and so is no longer an edit. */
const TAKEN = "taken ";

/** What the pod had when it was last sent or fetched. It outlives the daemon. */
interface Shared {
  pod: string;
  state: State;
  /** Our index by then, which differs from the pod's if only that has conflicts. */
  stagedHere: string;
  sessions?: string;
  /** The signatures of the included files as they were sent, by path. */
  included?: Record<string, string>;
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
  /** The pod has work that could not be taken, and is the only place that has it. */
  isStranded = false;
  /** The pod's own, which has the values of its Secrets. */
  variables: Record<string, string> = {};
  readonly #lock = new KeyedLock<void>();
  /** The signatures of the files that were sent to paths outside the worktree. */
  readonly #carried = new Map<string, string>();
  readonly #refs = new Map<string, string>();
  readonly #alsoCarried = new Map<string, string>();
  readonly #told = new Set<string>();
  #hooks?: Hooks;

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
      const { log, name } = this.subject.pod;
      for (const note of await this.fetch("", signal)) log.warn(note, { pod: name });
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
    return this.#lock.run(undefined, async () => {
      const shared = await this.#shared();
      this.isStranded = false;
      return shared ? await this.#fetch(shared, folder, signal).catch((e) => this.#strand(e)) : [];
    });
  }

  #strand(error: unknown): never {
    const { pod, workspace } = this.subject;
    this.isStranded = !(error instanceof PodLost) && workspace().kind !== "scratch";
    if (!this.isStranded || !(error instanceof ContainerError)) throw error;
    const enter = pod.exec(["sh"], { tty: true }).map(shellWord).join(" ");
    throw new ContainerError(
      `${error.message}\nThe pod is kept, with that work in ${workspace().path}. ` +
        `Fix it there, or delete the pod to drop it: ${enter}`,
    );
  }

  async #send(signal?: AbortSignal): Promise<void> {
    const { pod, worktree } = this.subject;
    const { branch } = this.subject.workspace();
    const shared = await this.#shared();
    const from = shared?.state;
    const hooks = this.#hooks ??= await findHooks(this.subject.checkout, worktree);
    const [to, refs, carried] = await Promise.all([
      readState(worktree, branch, from?.files),
      this.#changedRefs(!shared),
      this.#changedFiles(shared, hooks),
    ]);
    const isIndexChanged = !from || !isSameCheckout(from, to) || from.merging !== to.merging ||
      shared.stagedHere !== to.staged;
    if (!isIndexChanged && from.files === to.files && refs.length + carried.length === 0) return;
    const knownIds = [...this.#refs.values()];
    const shipment = { branch, from, to, isIndexChanged, refs, knownIds, carried, hooks };
    const environ = await ship(worktree, pod, shipment, signal);
    if (!from) this.variables = variablesIn(environ);
    for (const [name, id] of refs) this.#refs.set(name, id);
    const included = { ...shared?.included };
    for (const { to, entry } of carried) {
      if (isAbsolute(to)) this.#carried.set(to, signatureOf(entry));
      else included[to] = signatureOf(entry);
    }
    const state = isIndexChanged ? to : { ...to, staged: from.staged };
    await this.#record({ ...shared, pod: pod.name, state, stagedHere: to.staged, included });
  }

  async #fetch(shared: Shared, folder: string, signal?: AbortSignal): Promise<string[]> {
    const { pod, worktree } = this.subject;
    const { branch, base_branch } = this.subject.workspace();
    const { state: base, sessions = NONE } = shared;
    const gitDir = await gitDirOf(worktree);
    const had = [base.head, base.tip, base.files, sessions];
    const args = [worktree.path, gitDir, branch, ...had, folder, base_branch];
    return await pod.read(
      "fetch the files from",
      REPORT,
      { args, signal },
      (reply) => this.#take(parseReply(reply), shared, folder),
    );
  }

  async #take(reply: Reply, shared: Shared, folder: string): Promise<string[]> {
    const { worktree } = this.subject;
    const { branch, kind } = this.subject.workspace();
    const { state: base } = shared;
    const gitDir = await gitDirOf(worktree);
    const there = reply.state;
    const next = { ...shared, state: there, sessions: reply.sessions?.tree ?? shared.sessions };
    const notes = reply.notes.filter((note) => !this.#told.has(note));
    const isChanged = !isDeepStrictEqual(there, base);
    if (isChanged || notes.length > 0) await takeObjects(worktree, reply, base);
    if (isChanged) {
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
    next.included = await this.#takeIncluded(reply, shared);
    if (reply.sessions) writeAtomically(join(gitDir, SESSIONS), reply.sessions.bytes, 0o600);
    if (!isDeepStrictEqual(next, shared)) await this.#record(next);
    // With no folder there is no run in whose output they would be seen.
    if (folder) reply.notes.forEach((note) => this.#told.add(note));
    return notes;
  }

  /** Only files that we have sent, and that nobody else has changed since. */
  async #takeIncluded({ edited }: Reply, shared: Shared): Promise<Shared["included"]> {
    const included = { ...shared.included };
    for (const [path, bytes] of edited) {
      if (!Object.hasOwn(included, path)) continue;
      const [file] = await fileWithin(this.subject.worktree, path);
      if (!file?.entry.isFile) continue;
      const signature = signatureOf(file.entry);
      if (included[path] !== signature && included[path] !== TAKEN + signature) continue;
      writeAtomically(file.from, bytes, file.entry.mode! & 0o777);
      included[path] = TAKEN + signatureOf(await Deno.lstat(file.from));
    }
    return included;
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

  async #changedFiles(shared: Shared | undefined, hooks: Hooks): Promise<Carried[]> {
    const isFirst = !shared;
    const { checkout, worktree } = this.subject;
    const found = await Promise.all([
      carriedFiles(checkout, worktree),
      hooks.files(isFirst),
      ...[...this.#alsoCarried].map(([to, from]) => filesAt(from, to)),
      isFirst ? filesAt(await globalIgnoreFile(worktree), GLOBAL_IGNORE) : [],
      isFirst ? filesAt(join(await gitDirOf(worktree), SESSIONS), SESSIONS_PACK) : [],
    ]);
    const sent = (to: string) => this.#carried.get(to) ?? shared?.included?.[to];
    return found.flat().filter(({ to, entry }) => sent(to) !== signatureOf(entry));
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

function variablesIn(environ: string): Record<string, string> {
  const found = environ.matchAll(/([^=\0]+)=([^\0]*)\0/g);
  return Object.fromEntries([...found].map(([, name, value]) => [name, value]));
}

async function globalIgnoreFile(repo: Repo): Promise<string> {
  const { HOME = "", XDG_CONFIG_HOME } = repo.git.env(repo.path);
  return await repo.ask(["config", "--type=path", "core.excludesFile"]) ??
    join(XDG_CONFIG_HOME || join(HOME, ".config"), "git", "ignore");
}
