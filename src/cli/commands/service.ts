import { type CliCommand, POWERS } from "../command.ts";
import { JSON_FLAG, type JsonOption } from "../output/messages.ts";

function subcommand(name: "install" | "status" | "uninstall", summary: string, details?: string) {
  return {
    summary,
    details,
    personOnly: name !== "status",
    needs: name === "status" ? ["run", "sys"] : POWERS,
    declare: (command) => command.option(...JSON_FLAG),
    run: async (options: JsonOption) => (await import("../daemon/service.ts"))[name](options),
  } satisfies CliCommand;
}

export default {
  summary: "Start the daemon whenever you log in",
  subcommands: {
    install: subcommand(
      "install",
      "Register the daemon with your system's service manager, and start it",
      "It records this program, both directories and PATH. Run it again when one of them changes.",
    ),
    status: subcommand("status", "Tell whether the service is installed and running"),
    uninstall: subcommand("uninstall", "Stop the service and remove it, keeping all your data"),
  },
} satisfies CliCommand;
