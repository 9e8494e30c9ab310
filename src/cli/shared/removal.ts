import { printedId } from "../../base/chat-id.ts";
import { conflict, invalid, VincentError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { connect } from "../../client/discovery.ts";
import { branchLines } from "../../display/task/facts.ts";
import { stderr, stdout } from "../../display/terminal.ts";
import { type CliCommand, EXIT } from "../command.ts";
import { chatId, each, id, moment } from "../input/values.ts";
import { JSON_FLAG, type JsonOption, printError, printJson } from "../output/messages.ts";
import { oneByOne } from "./one-by-one.ts";

export const DELETE_BRANCH_FLAG = [
  "--delete-branch",
  "also delete the branch, if its work is all on its base branch",
] as const;

interface Options extends JsonOption {
  before?: string;
  branch?: boolean;
}

interface Deletable {
  noun: "task" | "chat";
  summary: string;
  /** What `--before` stands for, in the order of deletion. */
  archivedBefore(client: Client, time: string): Promise<number[]>;
  /** Whether `--branch` applies to it; by default it does. */
  ownsBranch?(client: Client, id: number): Promise<boolean>;
}

export function deleteCommand(kind: Deletable): CliCommand {
  const { noun, summary, archivedBefore, ownsBranch } = kind;
  return {
    summary,
    aliases: ["rm"],
    declare: (command) =>
      command
        .argument("[id...]", `the ${noun}s`, each(noun === "chat" ? chatId : id))
        .option("--before <when>", "all archived before a date, a time, or 30d or 12h ago", moment)
        .option("--branch", "also delete each one's branch, if its work is all on its base branch")
        .option(...JSON_FLAG),
    async run(given: number[], options: Options) {
      const { before, json } = options;
      if (given.length > 0 === (before !== undefined)) {
        throw invalid(`give either ${noun} ids or --before`);
      }
      const client = connect();
      const ids = before ? await archivedBefore(client, before) : given;
      const results: { deleted: boolean }[] = [];
      const isWhole = await oneByOne(noun, ids, async (id) => {
        const branch = options.branch && (!before || (await ownsBranch?.(client, id) ?? true));
        results.push(await deleteOne(client, noun, id, { json, branch }));
      });
      if (json) printJson(results);
      else if (ids.length === 0) stderr.line(`no ${noun} was archived before then`);
      if (!isWhole) return EXIT.interrupted;
      return results.every((result) => result.deleted) ? EXIT.ok : EXIT.refused;
    },
  };
}

async function deleteOne(client: Client, noun: Deletable["noun"], id: number, options: Options) {
  try {
    const query = { delete_branch: options.branch };
    const result = await client.call(`${noun}_delete`, { id, query });
    if (!options.json) {
      stdout.lines([`${noun} ${printedId(noun, id)} deleted`, ...branchLines(result.branch)]);
    }
    return { id, ...result };
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    printError(error.message, error.hint);
    return { id, deleted: false, error: error.message, reason: error.details?.reason };
  }
}

/** Rewords the refusal to archive a dirty worktree, with the command that overrules it. */
export function suggestForce(noun: Deletable["noun"], id: number) {
  return (error: unknown): never => {
    if (!(error instanceof VincentError) || error.details?.reason !== "worktree_dirty") throw error;
    const command = `vincent ${noun} archive ${printedId(noun, id)} --force`;
    throw conflict(error.message, {
      details: error.details,
      hint: error.hint?.replace(/ with --force$/, ` with: ${command}`),
    });
  };
}
