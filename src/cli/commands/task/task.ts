import type { CliCommand } from "../../command.ts";
import { archive, importTask, remove } from "./archive.ts";
import { chat, followUp, repair } from "./more-work.ts";
import { ls, path, show, transcript, wait } from "./read.ts";
import { comment, comments, revise } from "./review.ts";
import { answer, plainAction, priority, retry, verdict } from "./steer.ts";
import { compare, pick } from "./tries.ts";

export default {
  summary: "Create, inspect and steer tasks",
  guesses: {
    merge: "vincent task land",
    logs: "vincent task transcript",
    shell: "vincent task exec",
    status: "vincent task show",
  },
  headings: {
    add: "Queue",
    ls: "Watch",
    say: "Steer",
    retry: "When it is blocked",
    diff: "Review and land",
    archive: "Clean up",
  },
  subcommands: {
    add: () => import("./add.ts"),
    edit: () => import("./edit.ts"),
    priority,
    ls,
    show,
    transcript,
    wait,
    path,
    say: () => import("./say.ts"),
    answer,
    approve: verdict("approve", "Pass the gate at which a task waits"),
    reject: verdict("reject", "Reject a task's gate, which blocks the task"),
    pause: plainAction("pause", "Pause a task before its next step"),
    resume: plainAction("resume", "Queue a paused task, or withdraw a pause"),
    cancel: plainAction("cancel", "Abort a task, keeping its files and branch"),
    attach: () => import("./attach.ts"),
    exec: () => import("./exec.ts"),
    chat,
    retry,
    repair,
    skip: verdict("skip", "Move a task past the step at which it stopped"),
    rewind: () => import("./rewind.ts"),
    diff: () => import("./diff.ts"),
    comment,
    comments,
    revise,
    "follow-up": followUp,
    compare,
    pick,
    sync: () => import("./sync.ts"),
    land: () => import("./land.ts"),
    archive,
    delete: remove,
    import: importTask,
  },
} satisfies CliCommand;
