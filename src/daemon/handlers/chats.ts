import { changesOf, stretchesOf, taskShowing, treeOfAll } from "../../chats/changes.ts";
import { transcriptOfTurn, turnOf } from "../../chats/files.ts";
import { archiveChat, close, deleteChat } from "../../chats/finish.ts";
import { handOff } from "../../chats/handoff.ts";
import { landChat, previewChatLanding } from "../../chats/land.ts";
import { requireChat } from "../../chats/lookup.ts";
import { createChat } from "../../chats/open/free.ts";
import { openChat } from "../../chats/open/linked.ts";
import { sayToChat, sayToTask } from "../../chats/say.ts";
import { answer, cancelTurn, send } from "../../chats/talk.ts";
import { chatJson, turnJson } from "../../chats/views.ts";
import { isOfChat } from "../../contract/events.ts";
import { requireTask } from "../../engine/lookup.ts";
import { taskJson } from "../../engine/tasks/views.ts";
import { storeUpload } from "../../runs/messages/files.ts";
import { messageJson, messagesJson } from "../../runs/messages/record.ts";
import { FILE_LIMIT, fileTooLarge } from "../../task/messages.ts";
import type { Daemon } from "../daemon.ts";
import { readUpTo } from "../http/body.ts";
import type { Handlers } from "../http/handlers.ts";
import { eventStream } from "../http/sse.ts";
import { archivedWindow, keyOf, transcriptResponse } from "./shared.ts";
import { diffResponse, patchResponse } from "./tasks/diff.ts";

export function chatHandlers(daemon: Daemon) {
  const { chats, engine, landings } = daemon;
  const { store } = engine;
  return {
    chat_list: ({ query }) => ({
      chats: store.chats.list({ ...query, ...archivedWindow(query) }).map((chat) =>
        chatJson(store, chat)
      ),
    }),
    chat_create: async ({ body, origin }) => chatJson(store, await createChat(chats, body, origin)),
    task_chat: async ({ params, body }) => chatJson(store, await openChat(engine, params.id, body)),
    chat_get: ({ params }) => ({
      chat: chatJson(store, requireChat(store, params.id)),
      turns: store.runs.ofChat(params.id).map(turnJson),
      messages: messagesJson(store, { chat_id: params.id }),
    }),
    chat_send: async ({ params, body }) => turnJson(await send(chats, params.id, body)),
    chat_say: async ({ params, body, request }) =>
      messageJson(await sayToChat(chats, params.id, { ...body, key: keyOf(request) })),
    async task_say({ params: { id }, body, request }) {
      const told = await sayToTask(chats, id, { ...body, key: keyOf(request) });
      const { message, effect, warnings } = told;
      return {
        ...taskJson(requireTask(store, id), warnings),
        message: messageJson(message),
        effect,
      };
    },
    async file_upload({ query: { name }, request }) {
      const content = await readUpTo(request, FILE_LIMIT, () => fileTooLarge(name));
      return storeUpload(engine.dirs, name, content);
    },
    chat_answer: ({ params, body }) => answer(chats, params.id, body),
    chat_cancel: ({ params }) => cancelTurn(chats, params.id),
    chat_close: async ({ params }) => chatJson(store, await close(chats, params.id)),
    async chat_archive({ params, query, body }) {
      const force = query.force || body.force || false;
      const { chat, branch, warnings } = await archiveChat(chats, params.id, {
        force,
        deleteBranch: body.delete_branch,
      });
      return {
        ...chatJson(store, chat),
        branch_outcome: branch,
        ...warnings.length > 0 && { warnings },
      };
    },
    async chat_handoff({ params, body }) {
      const { task, warnings, chat } = await handOff(chats, params.id, body);
      return { task: taskJson(task, warnings), chat: chatJson(store, chat) };
    },
    async chat_diff({ params, query }) {
      const asked = requireChat(store, params.id);
      const chat = store.chats.get(store.subagents.get(asked.id)?.peer_of ?? asked.id) ?? asked;
      const taskId = taskShowing(store, chat);
      if (taskId !== null) return await diffResponse(engine, requireTask(store, taskId), query);
      const changes = await changesOf(engine, chat);
      return await patchResponse(stretchesOf(chat, changes), treeOfAll(changes), query);
    },
    chat_land_preview: ({ params }) => previewChatLanding(engine, params.id),
    async chat_land({ params: { id }, body }) {
      const tasks = (await landChat(chats, landings, id, body)).map((task) => taskJson(task));
      return { chat: chatJson(store, requireChat(store, id)), tasks };
    },
    async chat_delete({ params, query, body }) {
      const withBranch = query.delete_branch || body.delete_branch || false;
      return { deleted: true, branch: await deleteChat(chats, params.id, withBranch) };
    },
    chat_transcript: ({ params, ...call }) =>
      transcriptResponse(daemon, call, {
        run: () => turnOf(store, params),
        read: (query) => transcriptOfTurn(engine, params, query),
      }),
    chat_events({ params, request }) {
      const chatId = requireChat(store, params.id).id;
      return eventStream(daemon, request, { chatId, matches: (event) => isOfChat(event, chatId) });
    },
  } satisfies Partial<Handlers>;
}
