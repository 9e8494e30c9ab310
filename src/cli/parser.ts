import { Command } from "commander";
import { invalid, VincentError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { resolveDirs } from "../config/dirs.ts";
import { stdout } from "../display/terminal.ts";
import { paint } from "../display/text.ts";
import { type CliCommand, EXIT, keepOnly } from "./command.ts";
import { fillFromStdin } from "./input/stdin.ts";

/** Runs the command that `args` name. Commander ends a request for help by throwing. */
export async function dispatch(root: CliCommand, args: string[]): Promise<number> {
  let code: number = EXIT.ok;
  const program = new Command("vincent")
    .enablePositionalOptions()
    .helpCommand(false)
    .helpOption("-h, --help", "show this help")
    .configureHelp({
      styleTitle: (title) => stdout.render(paint.bold(title)),
      subcommandTerm: (command) => [command.name(), ...command.aliases()].join(", "),
    })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      getOutHasColors: () => stdout.coloured,
    });
  await assemble(program, root, args, (result) => code = result ?? EXIT.ok);
  await program.parseAsync(args, { from: "user" });
  return code;
}

/** Declares `spec` on `command`. `args` are the words after it, unless it is only being listed. */
async function assemble(
  command: Command,
  spec: CliCommand,
  args: string[] | undefined,
  finish: (code: number | void) => void,
): Promise<void> {
  const hint = `See: ${fullName(command)} --help`;
  command.summary(spec.summary).aliases(spec.aliases ?? [])
    .description([`${spec.summary}.`, spec.details].filter(Boolean).join("\n\n"))
    .configureOutput({
      outputError: (text) => {
        throw invalid(text.replace(/^error: /, "").trim().replace("\n", " "), { hint });
      },
    })
    .exitOverride();
  if (!args) return;
  spec.declare?.(command);
  refuseRepeats(command, hint);
  command.action(async () => {
    if (!spec.run) return command.outputHelp();
    if (spec.personOnly) await refuseAgents(fullName(command));
    keepOnly(spec.needs ?? ["net"]);
    const given = [...await fillFromStdin(command), command.opts()];
    finish(await spec.run(...given as never[]));
  });
  if (!spec.subcommands || (spec.run && args.length === 0)) return;

  const [word = "", ...rest] = args;
  const children = await load(spec.subcommands, word);
  const chosen = children.find(([name, child]) => name === word || child.aliases?.includes(word));
  if (!chosen && /^[^-]/.test(word)) {
    const suggestion = suggest(word, spec, children);
    throw invalid(`unknown command "${word}" for "${fullName(command)}"${suggestion}`, { hint });
  }
  for (const [name, child] of children) {
    // Behind an option, any of them may yet be named.
    const childArgs = chosen ? (chosen[0] === name ? rest : undefined) : spec.run && [];
    const heading = spec.headings?.[name];
    if (heading) command.commandsGroup(`${heading}:`);
    await assemble(command.command(name, { hidden: child.hidden }), child, childArgs, finish);
  }
}

/** Commander would keep the last value. A repeatable flag is one that gathers a list. */
function refuseRepeats(command: Command, hint: string): void {
  const given = new Map<string, string>();
  for (const option of command.options) {
    const [flag, key] = [`--${option.name()}`, option.attributeName()];
    command.on(`option:${option.name()}`, () => {
      const earlier = given.get(key);
      given.set(key, flag);
      if (!earlier || Array.isArray(command.getOptionValue(key))) return;
      const fault = earlier === flag
        ? `${flag} is given twice; give it once`
        : `give ${earlier} or ${flag}, not both`;
      throw invalid(fault, { hint });
    });
  }
}

/** What an unknown `word` may mean: a known guess, a command one level down, or a misspelling. */
function suggest(
  word: string,
  { guesses = {} }: CliCommand,
  children: (readonly [string, CliCommand])[],
): string {
  if (Object.hasOwn(guesses, word)) return `; try: ${guesses[word]}`;
  const group = children.find(([, child]) => Object.hasOwn(child.subcommands ?? {}, word));
  if (group) return `; did you mean "${group[0]} ${word}"?`;
  return didYouMean(word, children.map(([name]) => name));
}

/** The subcommand called `word`, or else all of them. */
function load(subcommands: NonNullable<CliCommand["subcommands"]>, word: string) {
  const wanted = Object.entries(subcommands)
    .filter(([name]) => name === word || !Object.hasOwn(subcommands, word));
  return Promise.all(
    wanted.map(async ([name, entry]) =>
      [name, typeof entry === "function" ? (await entry()).default : entry] as const
    ),
  );
}

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

async function refuseAgents(name: string): Promise<void> {
  const { readRunToken } = await import("../config/presence.ts");
  if (!Deno.env.has("VINCENT_RUN") || readRunToken(resolveDirs()) === undefined) return;
  throw new VincentError("person_required", `an agent cannot run "${name}"`, {
    hint: "Leave it to the user, and say so in your answer.",
  });
}
