import { type Origin, variablesFor } from "../../workspaces/environment/origin.ts";
import { join } from "node:path";
import { type ErrorExtras, invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { isAbsentOrEmpty } from "../../disk/lookup.ts";
import { announceChat } from "../../engine/chat-transition.ts";
import type { Engine } from "../../engine/engine.ts";
import { askingGit, requireProject } from "../../engine/lookup.ts";
import { defaultBranchName } from "../../engine/tasks/branch.ts";
import { findBranchClash } from "../../git/branches.ts";
import { newMarker } from "../../process/marker.ts";
import { endLeftovers } from "../../process/orphans.ts";
import type { ChatRecord } from "../../store/chats.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { Store } from "../../store/store.ts";
import { makeWorkspace } from "../../workspaces/make.ts";
import { discardFiles, dropBranch, removeChatTranscripts } from "../../workspaces/remove.ts";
import { folderIn, provideRoot } from "../../workspaces/roots.ts";
import { chatFolder, repoOf } from "../../workspaces/workspace.ts";
import type { Chats } from "../chats.ts";
import { removeNest } from "../worktrees.ts";
import { chooseAgent } from "./agent.ts";

type Draft = Pick<ChatRecord, "project_id" | "title"> & Partial<ChatRecord>;

/** One of a chat's repositories. `subfolder` is where its worktree goes, beside the others. */
interface Checkout {
  project: ProjectRecord;
  base_branch: string;
  subfolder: string;
}

/**
 * Makes a chat with a worktree of its own. Its row comes first, hidden, so that gc leaves the files
 * alone and a crash leaves nothing unaccounted for. `alongside` runs in the transaction that shows it.
 * With `others`, its directory holds a worktree of each of those projects beside its own.
 */
export async function createChat(
  { engine, work }: Chats,
  request: Body<"chat_create">,
  origin: Origin | undefined,
  alongside?: (chat: ChatRecord) => void,
  others: readonly number[] = [],
): Promise<ChatRecord> {
  const { store } = engine;
  const project = requireProject(store, request.project_id);
  const title = request.title.trim();
  if (!title) throw invalid("title must not be blank", { field: "title" });
  const base_branch = request.base_branch?.trim() || project.default_branch;
  const variables = variablesFor(project.id, origin);
  const agent = request.agent?.trim() || await engine.agents.firstThatResumes(variables);
  const selection = await chooseAgent(engine, { ...request, agent }, variables);
  const projects = [project, ...others.map((id) => requireProject(store, id))];
  const checkouts = others.length > 0
    ? nested(projects)
    : [{ project, base_branch, subfolder: "" }];
  const draft = { project_id: project.id, title, ...selection };
  const chat = await askingGit(refuse, () => reserve(engine, checkouts, draft));
  return await work.run(chat, async (signal) => {
    try {
      engine.environments.keep({ chat_id: chat.id }, variables);
      for (const workspace of chat.workspaces) {
        await askingGit(refuse, () => makeWorkspace(engine, workspace, { signal, fetch: true }));
      }
      return store.transaction(() => {
        for (const { id } of projects) requireProject(store, id);
        const made = store.chats.update(chat.id, { making: null })!;
        alongside?.(made);
        return announceChat(store, made);
      });
    } catch (error) {
      await unmake(engine, store.chats.get(chat.id) ?? chat);
      work.assertOpen();
      throw error;
    }
  });
}

/** Folders named after the projects, as far as every file system allows and tells apart. */
function nested(projects: readonly ProjectRecord[]): Checkout[] {
  const taken = new Set<string>();
  return projects.map((project) => {
    let name = project.name.replace(/[^\p{L}\p{N}._ -]|^\.|[. ]$/gu, "_").slice(0, 60);
    while (taken.has(name.toLowerCase())) name += `-${project.id}`;
    taken.add(name.toLowerCase());
    return { project, base_branch: project.default_branch, subfolder: `/${name}` };
  });
}

/** Takes the next id whose branch and directory are free: a task may have that id and title too. */
async function reserve(engine: Engine, checkouts: Checkout[], draft: Draft) {
  const { store, git } = engine;
  const root = provideRoot(engine, draft.project_id);
  for (let id = store.chats.lastId() + 1;; id = Math.max(id, store.chats.lastId()) + 1) {
    const branch = defaultBranchName(id, draft.title);
    const clashes = await Promise.all(
      checkouts.map(({ project }) => findBranchClash(git.at(project.path), branch)),
    );
    // A branch called `vincent` is in the way of every id, and is reported by the checkout.
    if (clashes.some((clash) => clash?.startsWith(branch))) continue;
    const folder = `worktrees/${chatFolder(id)}`;
    if (!await isAbsentOrEmpty(join(root, folder))) continue;
    if (id <= store.chats.lastId() || store.tasks.branchOwner(draft.project_id, branch)) continue;
    const names = { branch, directory: folderIn(engine, root, folder) };
    return store.transaction(() => insert(store, { ...draft, id }, names, checkouts));
  }
}

function insert(
  store: Store,
  draft: Draft,
  { branch, directory }: { branch: string; directory: string },
  checkouts: Checkout[],
): ChatRecord {
  for (const { project } of checkouts) requireProject(store, project.id);
  const times = { created_at: Date.now(), updated_at: Date.now() };
  const { id } = store.chats.insert({ ...draft, ...times, state: "idle", making: newMarker() });
  for (const { project, base_branch, subfolder } of checkouts) {
    const owner = { kind: "chat", project_id: project.id, chat_id: id } as const;
    store.workspaces.insert({ ...owner, folder: directory + subfolder, branch, base_branch });
  }
  return store.chats.get(id)!;
}

/** Takes back a chat that nobody has been told of. */
export async function unmake(engine: Engine, chat: ChatRecord): Promise<void> {
  const { store } = engine;
  await endLeftovers([chat.making!]);
  for (const workspace of chat.workspaces) {
    await discardFiles(engine, workspace, repoOf(engine, workspace));
    await dropBranch(engine, workspace);
  }
  await removeNest(engine, chat);
  await removeChatTranscripts(engine, chat.id);
  store.chats.delete(chat.id);
  engine.environments.prune();
}

function refuse(message: string, extras: ErrorExtras, reason: string) {
  return invalid(message, {
    ...extras,
    ...reason === "base_branch_missing" && { field: "base_branch" },
  });
}
