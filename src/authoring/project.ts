import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { conflict, invalid } from "../base/errors.ts";
import {
  brokenManifest,
  type Guess,
  guessCommands,
  guessStaticChecks,
  type TopFiles,
} from "../config/manifests.ts";
import { PROJECT_FILE, readProjectFile } from "../config/project-file.ts";
import { statOf } from "../disk/lookup.ts";
import { readUserFile } from "../disk/user-file.ts";
import { decodeText } from "../yaml/encoding.ts";

/** The command that tests the repository around `directory`: its own, or what a manifest implies. */
export function impliedCheck(directory: string): { command: string; manifest: string } | undefined {
  const root = repositoryRoot(directory) ?? directory;
  const own = readProjectFile(root)?.check;
  if (own) return { command: own, manifest: PROJECT_FILE };
  const guess = bestGuess(root);
  return guess && { command: guess.check, manifest: guess.manifest };
}

/** Why no check is implied, as the start of a sentence. */
export function whyNoCheck(directory: string): string | undefined {
  const broken = brokenManifest(topFiles(repositoryRoot(directory) ?? directory));
  return broken && `${broken} is not valid JSON`;
}

/** What the `checks` example runs besides the tests. */
export interface OtherCommands {
  setup?: string;
  lint?: string;
  types?: string;
}

export function impliedOthers(directory: string): OtherCommands {
  const root = repositoryRoot(directory) ?? directory;
  const guess = bestGuess(root);
  const { lint, types, setup } = guessStaticChecks(topFiles(root), guess?.manifest) ?? {};
  // Without a project file, nothing installs a worktree's dependencies for a command step.
  const installs = readProjectFile(root) ? [] : [...new Set([guess?.setup, setup])];
  return { setup: installs.filter(Boolean).join(" && ") || undefined, lint, types };
}

/** Writes the project file of the repository around `directory`, with its guess for what is not given. */
export function initProject(directory: string, given: { setup?: string; check?: string }) {
  const root = repositoryRoot(directory);
  if (!root) {
    throw invalid(`${directory} is not in a git checkout`, { hint: "Go to your repository." });
  }
  const file = join(root, PROJECT_FILE);
  if (readProjectFile(root)) {
    throw conflict(`${file} exists already`, { hint: "Edit it, or remove it to guess again." });
  }
  const guess = bestGuess(root);
  const setup = (given.setup ?? guess?.setup)?.trim() || undefined;
  const check = (given.check ?? guess?.check)?.trim();
  if (!check) {
    throw invalid(whyNoCheck(root) ?? `nothing in ${root} says how to test it`, {
      hint: 'Give the test command: vincent init --check "make test" [--setup COMMAND]',
    });
  }
  const text = [
    "# Runs once in each new worktree, which has only the files that git tracks.\n",
    setup ? stringify({ setup }, { lineWidth: 0 }) : "# setup: COMMAND\n",
    "\n# Must pass after an agent has changed files, and before a task lands.\n",
    stringify({ check }, { lineWidth: 0 }),
  ];
  Deno.mkdirSync(dirname(file), { recursive: true });
  Deno.writeTextFileSync(file, text.join(""), { createNew: true });
  return { file, setup, check, manifest: given.check === undefined ? guess?.manifest : undefined };
}

/** The one that tasks run, if there is one. */
function bestGuess(root: string): Guess | undefined {
  const guesses = guessCommands(topFiles(root));
  return guesses.find(({ doubtful }) => !doubtful) ?? guesses[0];
}

function topFiles(root: string): TopFiles {
  return {
    has: (name) => statOf(join(root, name)) !== undefined,
    text(name) {
      const file = readUserFile(join(root, name), { followLinks: true });
      const decoded = file.ok && decodeText(file.bytes);
      return decoded && decoded.ok ? decoded.text : undefined;
    },
  };
}

function repositoryRoot(directory: string): string | undefined {
  if (statOf(join(directory, ".git"))) return directory;
  return dirname(directory) === directory ? undefined : repositoryRoot(dirname(directory));
}
