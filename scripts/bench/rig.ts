import { delay } from "../../src/base/timer.ts";
import { connect } from "../../src/client/discovery.ts";
import { subscribe } from "../../src/client/events.ts";
import { readDaemonInfo } from "../../src/config/presence.ts";
import type { Body } from "../../src/contract/operations.ts";
import { run } from "../command.ts";
import { Installation } from "../installation.ts";

/** For a wait on events, so that a lost one fails the benchmark rather than hanging it. */
export const patience = () => AbortSignal.timeout(300_000);

/** An installation, with the means to load its daemon and to watch what that costs. */
export class Rig extends Installation {
  readonly client = connect(this, "none");

  /** A new one, to be disposed of first. */
  another(name: string): Rig {
    return new Rig(this.program, `${this.root}-${name}`);
  }

  /** Has this script stand in for Claude Code. */
  writeAgent(script: string): void {
    this.write("agents/claude", script);
    Deno.chmodSync(`${this.root}/agents/claude`, 0o755);
  }

  addTask(workflow: string, more: Partial<Exclude<Body<"task_create">, string>> = {}) {
    const body = { project_id: 1, workflow, title: "Measure", ...more };
    return this.client.call("task_create", { body });
  }

  /** Runs `begin`, then waits until `count` tasks have ended. Gives how many were not done. */
  async settle(count: number, begin: () => Promise<unknown>): Promise<number> {
    const signal = patience();
    let [ended, failed, begun] = [0, 0, false];
    for await (const notice of subscribe(this.client, { types: ["task.state_changed"], signal })) {
      if (notice.kind === "connected" && !begun) await begin();
      begun = true;
      if (notice.kind !== "event" || notice.event.type !== "task.state_changed") continue;
      const { to } = notice.event.payload;
      if (to !== "done" && to !== "blocked") continue;
      if (to === "blocked") failed++;
      if (++ended === count) break;
    }
    return failed;
  }

  /** As `settle`, where a failure would make the measure meaningless. */
  async finish(count: number, begin: () => Promise<unknown>): Promise<void> {
    const failed = await this.settle(count, begin);
    if (failed > 0) throw new Error(`${failed} of the benchmark's tasks blocked`);
  }

  async restart(whileDown?: () => void): Promise<void> {
    await this.vincent("daemon", "stop");
    whileDown?.();
    await this.vincent("daemon", "start");
    this.client.forgetDaemon();
  }

  shell(script: string, cwd = this.repo): Promise<string> {
    return run(["sh", "-ec", script], { ...this.options, cwd });
  }

  /** Runs a script on the bare runtime that the executable was built with. */
  deno(script: string): Promise<string> {
    const env = { ...this.options.env, DENO_NO_UPDATE_CHECK: "1", DENO_DISABLE_NODE_SHIM: "1" };
    return run([Deno.execPath(), "run", "-A", "--no-config", script], { ...this.options, env });
  }

  proc(file: string): string {
    return Deno.readTextFileSync(`/proc/${readDaemonInfo(this)!.pid}/${file}`);
  }

  /** The daemon's resident memory: at its highest, or a part of it now. */
  megabytes(field: "VmHWM" | "RssAnon" | "RssFile"): number {
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(this.proc("status"))![1]) / 1024;
  }

  /** The daemon's user and system time and, if asked, that of the programs it has waited for. */
  cpuSeconds({ withChildren = false } = {}): number {
    const hundredths = this.proc("stat").split(") ")[1]!.split(" ").slice(
      11,
      withChildren ? 15 : 13,
    );
    return hundredths.reduce((sum, each) => sum + Number(each), 0) / 100;
  }

  /** How long each of a series of small requests took, until `isOver`. */
  async latencies(isOver: (count: number) => boolean): Promise<number[]> {
    const waits: number[] = [];
    while (!isOver(waits.length)) {
      const began = performance.now();
      await this.client.call("task_list", { query: { limit: 1 } });
      waits.push(performance.now() - began);
      await delay(5);
    }
    return waits;
  }

  async latenciesDuring(work: Promise<unknown>): Promise<number[]> {
    let isOver = false;
    const [waits] = await Promise.all([
      this.latencies(() => isOver),
      work.finally(() => isOver = true),
    ]);
    return waits;
  }
}

export const command = (run: string, id = "run") => ({ id, type: "command", run });

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
