import * as z from "zod";
import type { Operation } from "../operation.ts";
import { actionOperations } from "../tasks/actions.ts";
import { LandCheck } from "../tasks/landing.ts";
import { Task } from "../tasks/tasks.ts";
import { patchExtent } from "../values.ts";
import { Chat } from "./chats.ts";

export const chatChangeOperations = {
  chat_diff: {
    description: "Read all that a chat or subagent has changed, committed or not, as a patch.",
    agents: "chats",
    query: z.object(patchExtent).partial(),
    output: { media: "text/plain" },
  },
  chat_land_preview: {
    description: "Say which check a landing would run now, in each repository that a chat changed.",
    agents: "none",
    output: z.array(z.object({ project_name: z.string(), check: LandCheck })),
  },
  chat_land: {
    description: "Hand a chat's work to a task that is done at once, one for each repository, " +
      "and queue those to land. No agent runs.",
    agents: "none",
    body: actionOperations.task_land.body.pick({
      strategy: true,
      message: true,
      check: true,
      archive: true,
      resolve: true,
      tree: true,
      include: true,
      exclude: true,
    }),
    output: z.object({ chat: Chat, tasks: z.array(Task) }),
  },
} as const satisfies Record<string, Operation>;
