import { which } from "../../src/process/which.ts";
import { App } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { ROOT } from "../kit/program.ts";
import { signalOurs } from "../kit/wait.ts";
import { LAND_CHECK, LOAD, TRUNK } from "./load.ts";

/** Between them they run before, inside and after git's writes, some while it holds its locks. */
const HOOKS = [
  "reference-transaction",
  "post-index-change",
  "post-checkout",
  "pre-merge-commit",
  "pre-commit",
  "prepare-commit-msg",
  "post-merge",
];

/** An installation whose agent, git and hooks are those of stand-ins.sh. */
export class Stage extends App {
  constructor() {
    const workflows = Object.entries(LOAD).map(([name, { steps }]) => [name, steps]);
    super({ workflows: Object.fromEntries(workflows) });
    const standIn = (path, call) =>
      writeFile(path, `#!/bin/sh\n. "$STAND_INS"\n${call} "$@"\n`, 0o755);
    this.configure({
      max_parallel_tasks: 6,
      max_parallel_chats: 8,
      triggers: { enabled: true },
      agents: {
        claude: { path: standIn(`${this.root}/claude`, "claude") },
        "stand-in": { protocol: "text", command: [standIn(`${this.root}/stand-in`, "agent")] },
      },
    });
    this.#checkOutTrunk();
    for (const name of HOOKS) standIn(`${this.repo}/.git/hooks/${name}`, "hook");
    standIn(`${this.root}/bin/git`, "watched_git");
    for (const name of ["last", "heard", "paid"]) Deno.mkdirSync(`${this.scratch}/${name}`);
    this.backups = `${this.dataDir}/backups`;
    Deno.mkdirSync(this.backups, { recursive: true, mode: 0o700 });
    Object.assign(this.env, {
      STAND_INS: `${ROOT}/tests/chaos/stand-ins.sh`,
      REAL_GIT: which("git", this.env),
      PATH: `${this.root}/bin:${this.env.PATH}`,
    });
  }

  /** Landings move this checkout, in which the user has unfinished work. */
  #checkOutTrunk() {
    this.trunk = `${this.root}/trunk`;
    this.git(["worktree", "add", "-q", "-b", TRUNK, this.trunk]);
    this.trunkStart = this.commit({ roll: "" }, this.trunk);
    for (const name of ["README.md", "staged", "untracked"]) {
      writeFile(`${this.trunk}/${name}`, name);
    }
    this.git(["add", "staged"], this.trunk);
    this.trunkStatus = this.git(["status", "--porcelain"], this.trunk);
    writeFile(`${this.repo}/.vincent/project.yaml`, JSON.stringify({ check: LAND_CHECK }));
  }

  /** The lines of a file that the stand-ins write. */
  lines(name) {
    const path = `${this.scratch}/${name}`;
    return exists(path) ? Deno.readTextFileSync(path).split("\n").filter(Boolean) : [];
  }

  /** The commit of a branch, or "" if there is none. */
  tipOf(branch) {
    return this.git(["rev-parse", "--revs-only", `refs/heads/${branch}`]);
  }

  /** Every process but the daemon that descends from this installation, by its environment. */
  survivors() {
    const read = (pid, file) => Deno.readTextFileSync(`/proc/${pid}/${file}`).split("\0");
    return [...Deno.readDirSync("/proc")].flatMap(({ name }) => {
      const pid = Number(name);
      try {
        const isOurs = pid && read(pid, "environ").includes(`SCRATCH=${this.scratch}`);
        return isOurs && pid !== this.daemon.pid ? { pid, argv: read(pid, "cmdline") } : [];
      } catch {
        return [];
      }
    });
  }

  /** Ends every process, and removes the files unless `keep` is set. */
  async [Symbol.asyncDispose]() {
    await this.stop();
    for (const { pid } of this.survivors()) signalOurs(this.root, pid, "SIGKILL");
    if (!this.keep) await super[Symbol.asyncDispose]();
  }
}
