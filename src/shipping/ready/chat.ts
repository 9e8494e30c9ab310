import { join } from "node:path";
import { paths } from "../../config/dirs.ts";
import { chatFolder } from "../../engine/actions/chat-remains.ts";
import { worktreeVariables } from "../../engine/run/attempt/environment.ts";
import { runTimedScript } from "../../engine/run/attempt/job.ts";
import type { Resources } from "../../engine/services.ts";
import { hostWorkplace } from "../../engine/workplace/workplace.ts";
import { newMarker } from "../../process/marker.ts";
import { endLeftovers } from "../../process/orphans.ts";
import { Transcript } from "../../process/transcript/transcript.ts";
import type { ChatRecord } from "../../store/chats/chats.ts";
import { makeReady, type Runner, tearDown } from "./ready.ts";

// A free chat has no journal and no container, so its setup and teardown are plain commands.

type Chat = Pick<ChatRecord, "id" | "project_id" | "worktree_path" | "branch" | "base_branch">;

interface Io {
  transcript: Transcript;
  /** One whose processes recovery ends. */
  marker: string;
  signal: AbortSignal;
}

/** For the start of every turn. Says why, if the worktree cannot be made ready. */
export function prepareChat(resources: Resources, chat: Chat, io: Io): Promise<string | undefined> {
  const subject = subjectOf(resources, chat, io.signal);
  return makeReady(resources, subject, runner(resources, chat, io));
}

/** Undefined if there was nothing to run. */
export function tearDownChat(
  resources: Resources,
  chat: Chat,
  signal = new AbortController().signal,
) {
  const { dirs, config, git } = resources;
  return tearDown(resources, subjectOf(resources, chat, signal), async (...run) => {
    const path = join(paths(dirs).transcripts, chatFolder(chat.id), "teardown.jsonl");
    const transcript = Transcript.open(path, { maxBytes: config().transcript_max_bytes });
    // No row holds a marker for it, so recovery finds it under that of the daemon's own git.
    const marker = newMarker(git.marker);
    try {
      return await runner(resources, chat, { transcript, marker, signal })(...run);
    } finally {
      transcript.close();
      await endLeftovers([marker]);
    }
  });
}

function subjectOf({ store, git }: Resources, chat: Chat, signal?: AbortSignal) {
  const project = store.projects.get(chat.project_id)!;
  return { project, base: chat.base_branch, worktree: git.at(chat.worktree_path!), signal };
}

function runner(resources: Resources, chat: Chat, { transcript, marker, signal }: Io): Runner {
  return async (name, script, timeoutMs) => {
    const { project, worktree: { path: cwd } } = subjectOf(resources, chat);
    const place = { path: cwd, branch: chat.branch, base: chat.base_branch };
    const env = hostWorkplace(resources).environment({
      VINCENT_CHAT_ID: String(chat.id),
      ...worktreeVariables(resources.store, project, place),
    });
    const job = { cwd, env, marker, transcript, signal, onSpawn() {} };
    const { failure } = await runTimedScript(job, name, script, timeoutMs);
    signal.throwIfAborted();
    return failure;
  };
}
