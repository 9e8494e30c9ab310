// Whose environment the work that a request starts is given.

import { Buffer } from "node:buffer";
import { sep } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { invalid, VincentError } from "../../base/errors.ts";
import { MIB } from "../../base/text.ts";
import {
  ENVIRONMENT_FOR,
  ENVIRONMENT_HEADER,
  type OperationName,
  type SentEnvironment,
} from "../../contract/routes.ts";
import type { Engine } from "../../engine/engine.ts";
import type { Store } from "../../store/store.ts";
import { isInTurn } from "../../task/chat-states.ts";
import { openWork } from "../../task/extra-work.ts";
import { holdsSlot } from "../../task/states.ts";
import { type Origin, variablesFor } from "../../workspaces/environment/origin.ts";
import { callerOf, type Principal } from "./principal.ts";

const Sent = z.object({
  variables: z.record(z.string(), z.string().refine((value) => !value.includes("\0"))),
  directory: z.string().optional(),
  session: z.boolean().optional(),
});

/** An agent never chooses one, as command steps would run under it with the user's rights. */
export function originOf(
  { store, environments }: Engine,
  name: OperationName,
  { headers }: Request,
  principal: Principal,
): Origin | undefined {
  const [use, header] = [ENVIRONMENT_FOR[name], headers.get(ENVIRONMENT_HEADER)];
  const caller = callerOf(principal);
  if (caller && header) {
    throw new VincentError("person_required", "an agent cannot give work an environment", {
      hint: `Leave out ${ENVIRONMENT_HEADER}: what you create gets your own task's.`,
    });
  }
  if (caller && (use === "new" || use === "agents")) {
    return { variables: environments.callerOf(caller.run), projectId: caller.projectId };
  }
  if (!use || !header) return undefined;
  const { variables, directory, session } = unpack(header);
  // A step's command is in a worktree, and knows its project by this.
  const ofStep = variables.VINCENT_PROJECT_PATH;
  const isMeantForAny = use === "new" && !session && !ofStep;
  return {
    variables,
    projectId: isMeantForAny ? undefined : projectAt(store, ofStep ?? directory),
  };
}

/** Serves a request that sets an existing task or chat going again. */
export function inOriginsEnvironment<T>(
  { store, environments }: Engine,
  name: OperationName,
  { params, origin }: { params: { id?: number | string }; origin?: Origin },
  handle: () => T,
): T | Promise<T> {
  const subject = origin && restingSubject(store, ENVIRONMENT_FOR[name], Number(params.id));
  if (!subject) return handle();
  const variables = variablesFor(subject.project_id, origin, environments.callerOf(subject));
  return environments.offer(subject, variables, handle);
}

/** What is at work keeps the environment that it has. */
function restingSubject({ tasks, chats }: Store, kind: string | undefined, id: number) {
  const task = kind === "task" && tasks.get(id);
  if (task && !holdsSlot(task.state) && !openWork(task, "landing")) {
    return { task_id: id, project_id: task.project_id };
  }
  const chat = kind === "chat" && chats.get(id);
  return chat && !isInTurn(chat.state) ? { chat_id: id, project_id: chat.project_id } : undefined;
}

function unpack(header: string): SentEnvironment {
  try {
    const json = gunzipSync(Buffer.from(header, "base64"), { maxOutputLength: 4 * MIB });
    const sent = Sent.parse(JSON.parse(json.toString()));
    // Windows has such names as `=C:`, which no process can be given.
    const named = Object.entries(sent.variables).filter(([name]) => /^[^=\0]+$/.test(name));
    return { ...sent, variables: Object.fromEntries(named) };
  } catch {
    // The cause could quote a value.
    throw invalid(`${ENVIRONMENT_HEADER} cannot be read`, {
      hint: 'Send {"variables": {"NAME": "value"}} of up to 4 MiB, gzipped and then in base64.',
    });
  }
}

/** The innermost project that holds `directory`. */
function projectAt({ projects }: Store, directory = ""): number | undefined {
  return projects.list().filter(({ path }) => (directory + sep).startsWith(path + sep))
    .sort((a, b) => b.path.length - a.path.length)[0]?.id;
}
