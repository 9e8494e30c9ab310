import { HOUR_MS, MINUTE_MS } from "../../base/duration.ts";
import type { Logger } from "../../base/logger.ts";
import { KIB, MIB, tailBytes } from "../../base/text.ts";
import { after, delay } from "../../base/timer.ts";
import { type FilePart, Spool } from "../../disk/spool.ts";
import { ContainerError } from "../container/runtime.ts";
import { HELPERS_MARKER, newMarker } from "../marker.ts";
import { supervise } from "../supervise.ts";
import { ClusterBusy, PodLost } from "./errors.ts";
import { type Kubectl, lacksRight } from "./kubectl.ts";
import { ROOT } from "./scripts.ts";
import { CONTAINER, mountsKeys, type PodObject, type PodState, stateOf } from "./status.ts";

/** A scheduler that has room answers sooner than this. */
const STUCK_MS = 3_000;
/** A large image takes minutes to pull. */
const START_PATIENCE_MS = 15 * MINUTE_MS;
/** Kubernetes gives a silent node about as long before it evicts the pods. */
const SILENCE_PATIENCE_MS = 6 * MINUTE_MS;
const LONGEST_PAUSE_MS = 10_000;
const MAX_REPLY_BYTES = 1024 * MIB;
/** More than any environment takes. */
const SHORT_REPLY_BYTES = 4 * MIB;

/** `kubectl exec` can exit 0 in mid-command, so a script's end is told by its last words. */
const TRAILER = /^vincent-exit (\d{3})$/;
const TRAILER_BYTES = "vincent-exit 000".length;

interface Call {
  args?: string[];
  /** The path of a file of ours, for its standard input. */
  input?: string;
  signal?: AbortSignal;
}

/** The failures to reach a pod since it last answered. */
export interface Outage {
  failures: number;
  /** Since when the cluster has answered, and the pod has not. */
  silentSince?: number;
}

/** One pod, by a name that no other will have. */
export class Pod {
  constructor(readonly kubectl: Kubectl, readonly name: string, readonly log: Logger) {}

  exec(argv: readonly string[], { tty = false } = {}): string[] {
    const flags = ["--stdin", ...tty ? ["--tty"] : [], `--container=${CONTAINER}`];
    return this.kubectl.argv(["exec", ...flags, this.name, "--", ...argv]);
  }

  async state(signal?: AbortSignal): Promise<PodState> {
    return stateOf(await this.kubectl.find(this.name, signal));
  }

  /** Throws `ClusterBusy` while it has no node, and stays for an autoscaler to see. */
  async ready(signal?: AbortSignal): Promise<void> {
    const due = performance.now() + START_PATIENCE_MS;
    for (let patienceMs = STUCK_MS;; patienceMs = Math.min(2 * patienceMs, MINUTE_MS)) {
      const seen = await this.#watchStart(patienceMs, signal);
      signal?.throwIfAborted();
      const state = seen ? stateOf(seen) : await this.state(signal);
      if (state.kind === "ready") return;
      if (state.kind !== "starting" || performance.now() > due) throw this.#whyNot(state);
      const cause = mountsKeys(seen) && await this.kubectl.missingVolume(this.name, signal);
      if (cause) throw this.#whyNot({ kind: "misconfigured", cause });
      await delay(250, signal);
    }
  }

  /** The pod as last seen, once it is ready or may have been stuck for `patienceMs`. */
  async #watchStart(patienceMs: number, signal?: AbortSignal): Promise<PodObject | undefined> {
    const enough = new AbortController();
    let seen: PodObject | undefined;
    let stuck: Disposable | undefined;
    const until = AbortSignal.any([enough.signal, signal ?? []].flat());
    await this.kubectl.watch(this.name, until, (pod) => {
      const { kind } = stateOf(seen = pod);
      if (kind === "ready") return enough.abort();
      if (kind !== "starting" || mountsKeys(pod)) {
        return void (stuck ??= after(patienceMs, () => enough.abort()));
      }
      stuck = void stuck?.[Symbol.dispose]();
    });
    stuck?.[Symbol.dispose]();
    return seen;
  }

  /** As `read`, for a script that prints little. */
  call(action: string, script: string, call: Call = {}): Promise<string> {
    return this.read(action, script, call, (reply) => reply.slice(0, SHORT_REPLY_BYTES).text());
  }

  /**
   * Runs a script that is safe to run twice, and lends `use` what it has printed. It waits out a
   * broken connection. The script and its arguments are on command lines, so they hold no secret.
   */
  async read<T>(
    action: string,
    script: string,
    { args = [], input, signal }: Call,
    use: (reply: FilePart) => T | Promise<T>,
  ): Promise<T> {
    const whole = `: >${ROOT}/used; (\n${script}\n); printf 'vincent-exit %03d' $?`;
    const exec = this.exec(["/bin/sh", "-c", whole, "vincent", ...args]);
    const argv = input ? ["/bin/sh", "-c", 'exec "$@" <"$0"', input, ...exec] : exec;
    for (const outage: Outage = { failures: 0 };;) {
      using stdout = new Spool();
      const stderr = await this.#capture(argv, stdout, signal);
      const { content } = stdout;
      const end = content.size - TRAILER_BYTES;
      const [, code] = TRAILER.exec(content.slice(end).text()) ?? [];
      if (code === "000") return await use(content.slice(0, end));
      if (!code) {
        await this.outlast(outage, stderr, signal);
        continue;
      }
      const cause = stderr || `exit code ${Number(code)}`;
      throw await this.loss() ??
        new ContainerError(`Cannot ${action} the pod ${this.name}: ${cause}`);
    }
  }

  /** After a connection has failed: returns when another is worth trying, and throws if none is. */
  async outlast(outage: Outage, complaint: string, signal?: AbortSignal): Promise<void> {
    if (lacksRight(complaint)) throw this.kubectl.refusal("run a program in a pod", complaint);
    if (outage.failures === 0 && !signal?.aborted) {
      this.log.warn("lost the connection to a pod", { pod: this.name, error: complaint });
    }
    // Whatever keeps the cluster from answering, an expired login included, leaves the pod at work.
    const state = await this.state(signal).catch(() => undefined);
    if (state?.kind === "gone") throw this.#whyNot(state);
    outage.silentSince = state && (outage.silentSince ?? performance.now());
    await delay(Math.min(LONGEST_PAUSE_MS, 100 * 2 ** outage.failures++), signal);
    const silentMs = performance.now() - (outage.silentSince ?? Infinity);
    if (signal?.aborted || silentMs > SILENCE_PATIENCE_MS) {
      throw new PodLost(`The pod ${this.name} does not answer. ${complaint}`.trim());
    }
  }

  /** The error to throw, if it is known to be gone. */
  async loss(): Promise<ContainerError | undefined> {
    const state = await this.state().catch(() => undefined);
    return state?.kind === "gone" ? this.#whyNot(state) : undefined;
  }

  #whyNot({ kind, cause }: Exclude<PodState, { kind: "ready" }>): ContainerError {
    switch (kind) {
      case "silent":
      case "gone":
        return new PodLost(`The pod ${this.name} is gone: ${cause}`);
      case "no_room":
        return new ClusterBusy(`The cluster has no room for its pod: ${cause}`);
      case "bad_image":
        return new ContainerError(
          `The cluster cannot get the image: ${cause}\n` +
            "Push it, fix container.image, or add imagePullSecrets to kubernetes.pod_template.",
          "container_image_unavailable",
        );
      case "misconfigured":
      case "starting":
        return new ContainerError(
          `The pod ${this.name} does not start: ${cause}\n` +
            "Its image needs /bin/sh, and all that kubernetes.pod_template names must exist.",
        );
    }
  }

  /** Gives the end of its stderr. */
  async #capture(argv: string[], stdout: Spool, signal?: AbortSignal): Promise<string> {
    const overflow = new AbortController();
    let [bytes, stderr] = [0, ""];
    const marker = newMarker(HELPERS_MARKER);
    const exit = await supervise({ argv, cwd: "/", env: this.kubectl.env, marker }, {
      signal: AbortSignal.any([overflow.signal, AbortSignal.timeout(HOUR_MS), signal ?? []].flat()),
      onOutput(stream, chunk) {
        if (stream === "stderr") stderr = tailBytes(stderr + new TextDecoder().decode(chunk), KIB);
        else if ((bytes += chunk.length) > MAX_REPLY_BYTES) overflow.abort();
        else stdout.write(chunk);
      },
    });
    if (exit.kind === "unstartable") {
      throw new ContainerError(`Cannot run kubectl: ${exit.message}`);
    }
    if (overflow.signal.aborted) {
      throw new ContainerError(
        `The pod ${this.name} has more than 1 GiB of changes. Have git ignore what is not work.`,
      );
    }
    return stderr.trim();
  }
}
