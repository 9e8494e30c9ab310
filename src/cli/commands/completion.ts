import { Argument } from "commander";
import type { CliCommand } from "../command.ts";
import { completionScript, type Shell, SHELLS } from "../completion/scripts.ts";
import { tabulate } from "../completion/tables.ts";
import { stdout } from "../../display/terminal.ts";

/** `root` is the tree of commands, which holds this one too. */
export const completionOf = (root: CliCommand): CliCommand => ({
  summary: "Print a script that completes commands and flags in your shell",
  details: [
    'bash, in ~/.bashrc:        eval "$(vincent completion bash)"',
    'zsh, after compinit:       eval "$(vincent completion zsh)"',
    "fish, in config.fish:      vincent completion fish | source",
    "PowerShell, in $PROFILE:   vincent completion powershell | Out-String | iex",
  ].join("\n"),
  needs: [],
  declare: (command) =>
    command
      .addArgument(new Argument("<shell>", "the shell").choices(SHELLS))
      .option("--no-descriptions", "complete without descriptions"),
  async run(shell: Shell, { descriptions }: { descriptions: boolean }): Promise<void> {
    stdout.write(completionScript(shell, await tabulate(root), descriptions));
  },
});
