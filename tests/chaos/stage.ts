import { which } from "../../src/process/which.ts";
import { exists } from "../kit/files.ts";
import { TOKEN } from "../kit/github.ts";
import { writeFile } from "../kit/installation.ts";
import { ROOT } from "../kit/program.ts";
import { signalOurs } from "../kit/wait.ts";
import { AIMS } from "./killer.ts";
import { LOAD, PROJECT, TRUNK } from "./load.ts";
import { keepForImport } from "./stories/backup.ts";
import { TreacherousGitHub } from "./stories/github.ts";
import { armTriggers, WEBHOOK_SECRET } from "./stories/triggers.ts";
import { TRACKS } from "./tracks.ts";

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

/** Makes of an `App` one whose agents, git and hooks are those of stand-ins.sh. */
export const staged = (Base) =>
  class extends Base {
    aims = AIMS;
    tracks = TRACKS;
    /** By project id. */
    repos = new Map();

    constructor() {
      const workflows = Object.entries(LOAD).map(([name, { steps }]) => [name, steps]);
      super({ workflows: Object.fromEntries(workflows) });
      this.settings = {
        max_parallel_tasks: 10,
        max_parallel_chats: 8,
        triggers: { enabled: true },
        github: { poll_interval: "1s" },
        notify: { on: ["done", "blocked"], command: [this.standIn("notify")] },
        agents: {
          claude: { path: this.standIn("claude") },
          cursor: { path: this.standIn("cursor") },
          "stand-in": { protocol: "text", command: [this.standIn("agent")] },
        },
      };
      this.configure(this.settings);
      this.#checkOutTrunk();
      this.github = new TreacherousGitHub(this);
      this.github.host(this);
      for (const name of HOOKS) this.standIn("hook", `repo/.git/hooks/${name}`);
      this.env.REAL_GIT = which("git", this.env);
      this.standIn("watched_git", "bin/git");
      this.github.reachVia("token");
      for (const name of ["last", "heard", "paid", "checked"]) {
        Deno.mkdirSync(`${this.scratch}/${name}`);
      }
      this.backups = `${this.dataDir}/backups`;
      Deno.mkdirSync(this.backups, { recursive: true, mode: 0o700 });
      Object.assign(this.env, {
        STAND_INS: `${ROOT}/tests/chaos/stand-ins.sh`,
        PATH: `${this.root}/bin:${this.env.PATH}`,
        VINCENT_GITHUB_API_URL: this.github.env.VINCENT_GITHUB_API_URL,
        GITHUB_TOKEN: TOKEN,
        WEBHOOK_SECRET,
      });
    }

    /** Writes a program that makes this call of stand-ins.sh, and gives its path. */
    standIn(call, name = `stand-ins/${call}`) {
      return writeFile(`${this.root}/${name}`, `#!/bin/sh\n. "$STAND_INS"\n${call} "$@"\n`, 0o755);
    }

    /** With a daemon that is left in peace. */
    async prepare() {
      this.project = await this.register(this.repo);
      await keepForImport(this);
      await armTriggers(this);
    }

    async register(path) {
      const project = await this.ok("POST", "/v1/projects", { path });
      this.repos.set(project.id, path);
      return project;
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
      writeFile(`${this.repo}/.vincent/project.yaml`, JSON.stringify(PROJECT));
    }

    /** The lines of a file that the stand-ins write. */
    lines(name) {
      const path = `${this.scratch}/${name}`;
      return exists(path) ? Deno.readTextFileSync(path).split("\n").filter(Boolean) : [];
    }

    /** The commit of a branch, or "" if there is none. */
    tipOf(branch, projectId = this.project.id) {
      return this.git(
        ["rev-parse", "--revs-only", `refs/heads/${branch}`],
        this.repos.get(projectId),
      );
    }

    /** Names what is still at work. */
    survivors() {
      return this.#processes().map(({ pid, argv }) => `${pid} is alive: ${argv.join(" ")}`);
    }

    /** Every process but the daemon that descends from this installation, by its environment. */
    #processes() {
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
      for (const { pid } of this.#processes()) signalOurs(this.root, pid, "SIGKILL");
      await this.github[Symbol.asyncDispose]();
      if (!this.keep) await super[Symbol.asyncDispose]();
    }
  };
