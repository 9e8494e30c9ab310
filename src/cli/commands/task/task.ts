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
  subcommands: {
    add: () => import("./add.ts"),
    edit: () => import("./edit.ts"),
    ls,
    show,
    transcript,
    diff: () => import("./diff.ts"),
    wait,
    path,
    priority,
    say: () => import("./say.ts"),
    attach: () => import("./attach.ts"),
    exec: () => import("./exec.ts"),
    comment,
    comments,
    revise,
    approve: verdict("approve", "Pass the gate at which a task waits"),
    reject: verdict("reject", "Refuse that gate, which blocks the task"),
    answer,
    pause: plainAction("pause", "Hold a task before its next step"),
    resume: plainAction("resume", "Queue a paused task, or withdraw a pause"),
    cancel: plainAction("cancel", "Abort a task, keeping its files and branch"),
    retry,
    repair,
    chat,
    skip: verdict("skip", "Move a task past the step at which it stopped"),
    "follow-up": followUp,
    rewind: () => import("./rewind.ts"),
    compare,
    pick,
    sync: () => import("./sync.ts"),
    land: () => import("./land.ts"),
    archive,
    delete: remove,
    import: importTask,
  },
} satisfies CliCommand;
