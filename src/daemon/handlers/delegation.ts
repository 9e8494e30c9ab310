import { acknowledge, readInbox } from "../../chats/delegation/inbox.ts";
import { peek } from "../../chats/delegation/views.ts";
import { assertMayCoordinate } from "../../chats/delegation/refusals.ts";
import { Scratch } from "../../chats/delegation/scratch.ts";
import { runSubagent, sendToSubagent } from "../../chats/delegation/subagents.ts";
import { chatJson } from "../../chats/views.ts";
import { CALLER_HEADERS } from "../../contract/routes.ts";
import { requireProject } from "../../engine/lookup.ts";
import type { Daemon } from "../daemon.ts";
import type { Handlers } from "../http/handlers.ts";

export function delegationHandlers({ chats, engine, drained }: Daemon) {
  const { store, dirs } = engine;
  const scratch = (id: number) => new Scratch(dirs, requireProject(store, id).id);
  const admit = ({ headers }: Request) =>
    assertMayCoordinate(store, {
      chatId: Number(headers.get(CALLER_HEADERS.VINCENT_CHAT_ID)) || undefined,
      inTask: headers.has(CALLER_HEADERS.VINCENT_TASK_ID),
    });
  return {
    async subagent_run({ body, request, origin }) {
      admit(request);
      return chatJson(store, await runSubagent(chats, body, origin));
    },
    async subagent_send({ params, body, request }) {
      admit(request);
      return chatJson(store, await sendToSubagent(chats, params.id, body.message));
    },
    subagent_peek({ params, query, request }) {
      admit(request);
      return peek(engine, params.id, query.lines);
    },
    inbox_read({ query, request }) {
      admit(request);
      return readInbox(store, query, AbortSignal.any([request.signal, drained]));
    },
    inbox_ack({ body, request }) {
      admit(request);
      acknowledge(store, body.ids);
    },
    scratch_list: ({ params }) => scratch(params.id).list(),
    scratch_read: ({ params }) => scratch(params.id).read(params.name),
    scratch_write: ({ params, body }) =>
      scratch(params.id).write(params.name, body.content, body.if_version),
  } satisfies Partial<Handlers>;
}
