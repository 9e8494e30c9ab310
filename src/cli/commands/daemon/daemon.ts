import { resolveDirs } from "../../../config/dirs.ts";
import { hideConsole } from "../../../service/console.ts";
import { type CliCommand, POWERS } from "../../command.ts";
import { backup, restore } from "./backup.ts";
import { logs, restart, start, status, stop } from "./control.ts";

export default {
  summary: "Run the daemon in the foreground, or start, stop and inspect it",
  needs: POWERS,
  declare: (command) =>
    command
      .enablePositionalOptions(false)
      .option("--config-dir <dir>", "where config.yaml and global workflows are")
      .option("--data-dir <dir>", "where the database, worktrees and logs go")
      .option("--hide-console", "on Windows, hide the console window")
      .on("option:config-dir", (dir) => Deno.env.set("VINCENT_CONFIG_DIR", dir))
      .on("option:data-dir", (dir) => Deno.env.set("VINCENT_DATA_DIR", dir)),
  async run(options: { hideConsole?: boolean }) {
    if (options.hideConsole) await hideConsole();
    const dirs = resolveDirs();
    // Steps inherit these, and a relative path would mean something else in a worktree.
    if (Deno.env.get("VINCENT_CONFIG_DIR")) Deno.env.set("VINCENT_CONFIG_DIR", dirs.config);
    if (Deno.env.get("VINCENT_DATA_DIR")) Deno.env.set("VINCENT_DATA_DIR", dirs.data);
    const { runDaemon } = await import("../../../daemon/run.ts");
    await runDaemon(dirs);
  },
  subcommands: { start, stop, restart, status, logs, backup, restore },
} satisfies CliCommand;
