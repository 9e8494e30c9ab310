import { Option } from "commander";
import { type CliCommand, POWERS } from "../command.ts";
import { JSON_FLAG } from "../output/messages.ts";
import type { UpdateOptions } from "../update.ts";

export default {
  summary: "Replace this executable with the latest release",
  details: [
    "It checks the download's SHA-256, and its signature too if cosign is on PATH. Any failure " +
    "leaves the executable as it was. A running daemon is not restarted.",
    "Exits 1 on failure, and 2 if there is an update that it did not install: under --check, or " +
    "because a package manager owns the executable.",
  ].join("\n\n"),
  personOnly: true,
  needs: POWERS,
  declare: (command) =>
    command
      .addOption(
        new Option("--check", "only tell whether there is a newer release")
          .conflicts(["dryRun", "requireSignature"]),
      )
      .option("--dry-run", "tell what would be replaced, and download nothing")
      .option("--require-signature", "fail unless cosign verifies the release")
      .option(...JSON_FLAG),
  async run(options: UpdateOptions) {
    const { runUpdate } = await import("../update.ts");
    return await runUpdate(options);
  },
} satisfies CliCommand;
