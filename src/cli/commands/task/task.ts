import type { CliCommand } from "../../command.ts";
import { plainAction, verdict } from "./actions/plain.ts";

export default {
  summary: "Create, inspect and steer tasks",
  guesses: {
    merge: "vincent task land",
    logs: "vincent task transcript",
    status: "vincent task show",
  },
  subcommands: {
    add: () => import("./add.ts"),
    ls: () => import("./ls.ts"),
    show: () => import("./show.ts"),
    transcript: () => import("./transcript.ts"),
    diff: () => import("./diff.ts"),
    wait: () => import("./wait.ts"),
    path: () => import("./path.ts"),
    priority: () => import("./priority.ts"),
    comment: () => import("./review/comment.ts"),
    comments: () => import("./review/comments.ts"),
    revise: () => import("./review/revise.ts"),
    approve: verdict("approve", "Pass the gate at which a task waits"),
    reject: verdict("reject", "Refuse that gate, which blocks the task"),
    answer: () => import("./actions/answer.ts"),
    pause: plainAction("pause", "Hold a task before its next step"),
    resume: plainAction("resume", "Queue a paused task"),
    cancel: plainAction("cancel", "Abort a task, keeping its files and branch"),
    retry: () => import("./actions/retry.ts"),
    repair: () => import("./actions/repair.ts"),
    chat: () => import("./actions/chat.ts"),
    skip: verdict("skip", "Move a task past the step at which it stopped"),
    "follow-up": () => import("./actions/follow-up.ts"),
    land: () => import("./actions/land.ts"),
    archive: () => import("./actions/archive.ts"),
    delete: () => import("./delete.ts"),
    import: () => import("./import.ts"),
  },
} satisfies CliCommand;
