import { Command } from "commander";
import type { CliCommand } from "../command.ts";

export interface Candidate {
  word: string;
  description: string;
}

/** The command tree, flattened for a shell to look things up in. A node is a command's full name. */
export interface Tables {
  /** From `NODE WORD` to the subcommand that the word names. */
  moves: [key: string, node: string][];
  /**
   * What may be typed: under `NODE` its subcommands or an argument, under `NODE:flags` its flags,
   * and under `NODE --flag` that flag's value. Where the list is empty, a shell offers files.
   */
  offers: [key: string, candidates: Candidate[]][];
}

export async function tabulate(spec: CliCommand, node = "vincent"): Promise<Tables> {
  const children = await Promise.all(
    Object.entries(spec.subcommands ?? {}).map(async ([word, entry]) => {
      const child = typeof entry === "function" ? (await entry()).default : entry;
      return { word, child, tables: await tabulate(child, `${node} ${word}`) };
    }),
  );
  const { options, registeredArguments } = spec.declare?.(new Command()) ?? new Command();
  const flags = options.filter(({ hidden }) => !hidden).flatMap((option) =>
    [option.long, option.short].flatMap((word) => word ? { word, option } : [])
  );
  const own: Tables = {
    moves: children.flatMap(({ word, child }) =>
      [word, ...child.aliases ?? []].map((name): [string, string] => [
        `${node} ${name}`,
        `${node} ${word}`,
      ])
    ),
    offers: [
      [node, [
        ...children.filter(({ child }) => !child.hidden).map(({ word, child }) => ({
          word,
          description: child.summary,
        })),
        ...choices(registeredArguments[0]?.argChoices),
      ]],
      [`${node}:flags`, [
        ...flags.map(({ word, option }) => ({ word, description: option.description })),
        { word: "--help", description: "show the help" },
      ]],
      ...flags.filter(({ option }) => option.required).map((
        { word, option },
      ): [string, Candidate[]] => [`${node} ${word}`, choices(option.argChoices)]),
    ],
  };
  const all = [own, ...children.map(({ tables }) => tables)];
  return { moves: all.flatMap(({ moves }) => moves), offers: all.flatMap(({ offers }) => offers) };
}

function choices(words: readonly string[] = []): Candidate[] {
  return words.map((word) => ({ word, description: "" }));
}
