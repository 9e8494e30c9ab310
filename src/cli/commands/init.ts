import { paint } from "../../display/text.ts";
import type { CliCommand } from "../command.ts";
import { advise, JSON_FLAG, type JsonOption, printResult } from "../output/messages.ts";

interface Options extends JsonOption {
  setup?: string;
  check?: string;
}

export default {
  summary: "Write .vincent/project.yaml, with how this repository is set up and tested",
  details: "It guesses from the manifest and the lock file, as tasks do until that file exists.",
  needs: ["write"],
  declare: (command) =>
    command
      .option("--setup <command>", "what installs the dependencies (default: a guess)")
      .option("--check <command>", "what tests the repository (default: a guess)")
      .option(...JSON_FLAG),
  async run(options: Options) {
    const { initProject } = await import("../../authoring/project.ts");
    const written = initProject(Deno.cwd(), options);
    const { file, setup, check, manifest } = written;
    printResult(
      options,
      written,
      file,
      setup !== undefined && [paint.dim("setup: "), setup],
      [paint.dim("check: "), check, manifest && paint.dim(` (from ${manifest})`)],
    );
    advise(options, "Read it over, and commit it.");
  },
} satisfies CliCommand;
