import { type Guess, guessCommands, MANIFESTS } from "../../config/manifests.ts";
import { PROJECT_FILE, type ProjectFile } from "../../config/project-file.ts";
import { committedFiles, topNames } from "../../git/committed.ts";
import type { Repo } from "../../git/git.ts";
import { branchRef } from "../../git/refs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { Workflow } from "../../workflow/model.ts";
import { extraWorkDefaults } from "../../workflow/selection.ts";
import { projectFileOn } from "../../workspaces/project-file.ts";
import { decodeText } from "../../yaml/encoding.ts";
import { requireProject, requireTask } from "../lookup.ts";
import type { Resources } from "../services.ts";
import { currentWorkflow } from "../tasks/position.ts";

// What sets a task's worktree up and checks it. It always comes from the base branch, which neither
// the task's agent nor the branch that the user happens to have checked out can change.

export interface ProjectCommand {
  script: string;
  /** Where it comes from, as in "from package.json". */
  origin: string;
  /** Nobody asked for it, so that it cannot run is no fault of the task's. */
  guessed: boolean;
}

export interface ProjectCommands {
  setup?: ProjectCommand;
  teardown?: string;
  check: ProjectCommand | { whyNone: string };
  /** For each of those. */
  timeoutMs: number;
  protect: string[];
}

/** Those of a project that has a check. */
export type CheckCommands = ProjectCommands & { check: ProjectCommand };

/** A landing is the project's last line of defence, so there the task's own choice only fills a gap. */
type Use = "agent" | "landing";

/** Throws a `VincentError` if the project file is at fault. `base` is one that it is to be given. */
export function projectCommands(
  resources: Resources,
  task: TaskRecord,
  use: Use,
  base = projectBase(resources.store, task),
): Promise<ProjectCommands> {
  const { repo, root } = originOf(resources, task);
  const isFork = !!root.pull_head?.fork;
  const restricted = () => isRestricted(task, currentWorkflow(resources.store, task).workflow);
  return commandsFor(resources, { repo, base, isFork, isRestricted: restricted, own: root }, use);
}

/** All that decides the commands of a task, which need not exist yet. */
interface Subject {
  repo: Repo;
  base: string;
  isFork?: boolean;
  isRestricted(): boolean;
  /** Who may have a check of its own. */
  own?: TaskRecord;
}

export async function commandsFor(
  resources: Resources,
  { repo, base, isFork, isRestricted, own }: Subject,
  use: Use,
): Promise<ProjectCommands> {
  const file = await projectFileOn(repo, base);
  const find = async (): Promise<Found> => {
    // Its setup and its tests are a stranger's code.
    if (isFork) return { check: { whyNone: "the branch is a fork's" } };
    if (file) return fromFile(file);
    if (!isRestricted()) return fromGuess(await guessesOn(repo, base));
    return {
      check: { whyNone: `there is no ${PROJECT_FILE}, and a restricted task gets no guess` },
    };
  };
  const found = await find();
  return {
    ...found,
    check: own ? chooseCheck(found.check, own, use) : found.check,
    timeoutMs: file?.timeout ?? resources.config().defaults.command_timeout,
    protect: file?.protect ?? [],
  };
}

/** `npm test (guessed from package.json)`, on one line. */
export function describeCommand({ script, origin }: Omit<ProjectCommand, "guessed">): string {
  const line = script.trim().split(/\s*\n\s*/).join("; ");
  return `${line.length > 100 ? `${line.slice(0, 100)}…` : line} (${origin})`;
}

/** The branch whose project file holds for a task. A lane's own base is one that agents write. */
export function projectBase(store: Store, task: TaskRecord): string {
  return requireTask(store, store.tasks.rootOf(task)).workspace.base_branch;
}

function originOf({ store, git }: Resources, task: TaskRecord) {
  const repo = git.at(requireProject(store, task.project_id).path);
  return { repo, root: requireTask(store, store.tasks.rootOf(task)) };
}

/** A check runs what the agent wrote, which would undo its restriction. */
export function isRestricted(
  { restricted }: { restricted: boolean },
  workflow?: Workflow,
): boolean {
  return restricted || !workflow ||
    extraWorkDefaults(workflow).permission_mode === "restricted";
}

type Found = Pick<ProjectCommands, "setup" | "teardown" | "check">;

function fromFile({ setup, teardown, check }: ProjectFile): Found {
  const command = (script: string) => ({ script, origin: `from ${PROJECT_FILE}`, guessed: false });
  return {
    setup: setup === undefined ? undefined : command(setup),
    teardown,
    check: check === undefined ? { whyNone: `${PROJECT_FILE} names no check` } : command(check),
  };
}

function fromGuess(guesses: Guess[]): Found {
  const guess = guesses.find(({ doubtful }) => !doubtful);
  if (!guess) {
    const whyNone = guesses[0]
      ? `\`${guesses[0].check}\` is not safe to run on a guess; ` +
        "run `vincent init`, and edit what it writes to .vincent/project.yaml"
      : "no check is known; name one with `vincent init --check COMMAND`";
    return { check: { whyNone } };
  }
  const { setup, check, manifest } = guess;
  const command = (script: string) => ({
    script,
    origin: `guessed from ${manifest}`,
    guessed: true,
  });
  return { setup: setup === undefined ? undefined : command(setup), check: command(check) };
}

function chooseCheck(
  found: Found["check"],
  { own_check: own, edited_checks }: TaskRecord,
  by: Use,
) {
  if (own === false && by === "agent") return { whyNone: "it was started with --no-check" };
  const isWritten = "script" in found && !found.guessed;
  if (!own || (isWritten && by === "landing")) return found;
  const isEdited = edited_checks.some(({ of }) => of === "project");
  const origin = isEdited ? "edited in a retry" : "given with the task";
  return { script: own, origin, guessed: false };
}

async function guessesOn(repo: Repo, base: string): Promise<Guess[]> {
  const names = await topNames(repo, branchRef(base));
  const present = MANIFESTS.filter((name) => names.has(name));
  if (present.length === 0) return [];
  const manifests = await committedFiles(repo, branchRef(base), present);
  return guessCommands({
    has: (name) => names.has(name),
    text(name) {
      const decoded = manifests.has(name) && decodeText(manifests.get(name)!);
      return decoded && decoded.ok ? decoded.text : undefined;
    },
  });
}
