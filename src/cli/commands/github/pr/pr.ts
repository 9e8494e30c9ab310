import type { CliCommand } from "../../../command.ts";
import { link, unlink } from "./link.ts";
import { create, push } from "./publish.ts";
import { checks, show } from "./read.ts";
import { close, comment, merge, ready, reopen, rerun } from "./write.ts";

export default {
  summary: "Open, follow and merge a task's pull request",
  subcommands: {
    create,
    push,
    link,
    unlink,
    show,
    checks,
    ready,
    merge,
    close,
    reopen,
    comment,
    rerun,
  },
} satisfies CliCommand;
