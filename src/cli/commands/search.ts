import { invalid } from "../../base/errors.ts";
import { connect } from "../../client/discovery.ts";
import { inStateColour } from "../../display/format.ts";
import {
  hitName,
  isInHeading,
  placeWords,
  SEARCH_COVERS,
  snippetText,
} from "../../display/search.ts";
import { align } from "../../display/table.ts";
import { stderr, stdout } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";
import type { CliCommand } from "../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../input/project.ts";
import { positive } from "../input/values.ts";
import { JSON_FLAG, type JsonOption, printJson } from "../output/messages.ts";

interface Options extends JsonOption {
  project?: string;
  limit?: number;
}

export default {
  summary: "Find tasks and chats by their words, archived ones too",
  details: `It covers ${SEARCH_COVERS}. ` +
    "It matches the starts of words, all in one text, and ignores case, accents and punctuation.",
  declare: (command) =>
    command
      .argument("<words...>", "what to look for, or an id; after -- if one starts with a dash")
      .option(PROJECT_FLAG, `only this project's: ${A_PROJECT}`)
      .option("--limit <count>", "the most to show, up to 500 (default: 20)", positive)
      .option(...JSON_FLAG),
  async run(words: string[], { project, limit, json }: Options) {
    const q = words.join(" ");
    if (!q.trim()) throw invalid("give the words to look for");
    const client = connect();
    const project_id = await optionalProjectId(client, project);
    const results = await client.call("search", { query: { q, project_id, limit } });
    if (json) return printJson(results);
    const { hits, more } = results;
    const headings = await align(hits.map((hit) => [
      paint.bold(hitName(hit)),
      inStateColour(hit.state),
      paint.dim(hit.project_name),
      isInHeading(hit) ? snippetText(hit) : hit.title,
    ]));
    stdout.lines(hits.flatMap((hit, at) => [
      headings[at],
      ...isInHeading(hit) ? [] : [["  ", paint.dim(placeWords(hit), ": "), snippetText(hit)]],
    ]));
    if (hits.length === 0) stderr.line("nothing matches");
    if (more) stderr.line(paint.dim("there are more; add a word, or raise --limit"));
  },
} satisfies CliCommand;
