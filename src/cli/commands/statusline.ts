import { delay } from "../../base/timer.ts";
import { userEnvironment } from "../../process/self.ts";
import type { CliCommand } from "../command.ts";
import { readBytes } from "../input/files.ts";
import { JSON_FLAG, type JsonOption, printResult } from "../output/messages.ts";
import { REPORT_TIMEOUT_MS, reportQuota } from "../statusline/quota.ts";
import { unwrap } from "../statusline/wrapped.ts";

const install = {
  summary: "Put it in Claude Code's settings, keeping the status line you have",
  personOnly: true,
  needs: ["write", "sys"],
  declare: (command) => command.option(...JSON_FLAG),
  async run(options: JsonOption) {
    const edit = (await import("../statusline/settings.ts")).install();
    const outcome = edit.changed ? "installed" : "already installed";
    printResult(options, edit, `status line ${outcome} in ${edit.file}`);
  },
} satisfies CliCommand;

const uninstall = {
  summary: "Take it out again, restoring the status line you had",
  personOnly: true,
  needs: ["write", "sys"],
  declare: (command) => command.option(...JSON_FLAG),
  async run(options: JsonOption) {
    const edit = (await import("../statusline/settings.ts")).uninstall();
    const outcome = edit.changed ? "removed from" : "is not installed in";
    printResult(options, edit, `status line ${outcome} ${edit.file}`);
  },
} satisfies CliCommand;

export default {
  summary: "Let Claude Code's status line report your quota",
  details: "Claude Code runs this itself once you have run `vincent statusline install`.",
  needs: ["net", "run"],
  declare: (command) =>
    command.option("--wrap-b64 <data>", "the status line that this one stands in for"),
  async run({ wrapB64 }: { wrapB64?: string }) {
    const input = await readBytes("-");
    // Nothing that goes wrong here is worth a broken status line.
    await Promise.allSettled([
      Promise.race([reportQuota(input), delay(REPORT_TIMEOUT_MS)]),
      wrapB64 && runDisplaced(wrapB64, input),
    ]);
  },
  subcommands: { install, uninstall },
} satisfies CliCommand;

async function runDisplaced(wrapped: string, input: Uint8Array): Promise<void> {
  const { command } = unwrap(wrapped);
  if (!command) return;
  const options = { env: userEnvironment(), clearEnv: true, stdin: "piped" } as const;
  const child = new Deno.Command("sh", { args: ["-c", command], ...options }).spawn();
  await Promise.allSettled([ReadableStream.from([input]).pipeTo(child.stdin), child.status]);
}
