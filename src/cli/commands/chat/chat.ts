import type { CliCommand } from "../../command.ts";
import { archive, close, handoff, remove } from "./end.ts";
import { list, show, transcript } from "./read.ts";
import { answer, cancel, say, send, start } from "./talk.ts";

export default {
  summary: "Talk with an agent, in a worktree of its own or a stopped task's",
  guesses: { new: "vincent chat start", logs: "vincent chat transcript" },
  subcommands: {
    start,
    send,
    say,
    answer,
    list,
    show,
    transcript,
    cancel,
    handoff,
    diff: async () => ({ default: (await import("./changes.ts")).diff }),
    land: async () => ({ default: (await import("./changes.ts")).land }),
    close,
    archive,
    delete: remove,
  },
} satisfies CliCommand;
