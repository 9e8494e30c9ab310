import { Option } from "commander";
import { invalid } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import { LAND_STRATEGIES, type LandStrategy } from "../../../task/landing.ts";
import { type CliCommand, EXIT } from "../../command.ts";
import { each, id } from "../../input/values.ts";
import { catchInterruption } from "../../live/interruption.ts";
import { JSON_FLAG, type JsonOption, warn } from "../../output/messages.ts";
import {
  type FileChoices,
  TREE_FLAG,
  type TreeOption,
  withFileChoices,
} from "../../shared/review-options.ts";
import { cancelLandings, landTasks, previewLandings } from "../../task/land.ts";

interface Options extends JsonOption, FileChoices, TreeOption {
  strategy?: LandStrategy;
  message?: string;
  check: boolean;
  archive?: boolean;
  resolve?: boolean;
  onto?: string;
  cancel?: boolean;
  dryRun?: boolean;
}

export default {
  summary: "Put finished tasks on their base branch, if the result passes the project's check",
  details: [
    "Tasks land one at a time, in the order given, but each after those that it comes after.",
    "The check is the one in .vincent/project.yaml, else the task's own, else a guess.",
    "Your uncommitted edits are kept, and nothing is pushed. Ctrl-C leaves the landings running.",
    "Exits 0 only if every task landed.",
  ].join("\n"),
  declare: (command) =>
    withFileChoices(command)
      .argument("<id...>", "the tasks", each(id))
      .addOption(
        new Option("--strategy <how>", "how its commits arrive (default: squash)")
          .choices(LAND_STRATEGIES),
      )
      .option("-m, --message <text>", "of the squash or merge commit (default: the task's title)")
      .option("--no-check", "do not run the project's check")
      .option("--resolve", "let an agent try any conflict")
      .option("--onto <branch>", "make this branch the base, of the tasks after it too")
      .option(...TREE_FLAG)
      .option("--archive", "archive each task that lands")
      .option("--dry-run", "only say which check would run, and count the open comments")
      .addOption(
        new Option("--cancel", "give up landings that are queued, under way or asked for by --land")
          .conflicts(["strategy", "message", "check", "resolve", "archive"])
          .conflicts(["include", "exclude", "tree", "onto", "dryRun"]),
      )
      .option(...JSON_FLAG),
  async run(given: number[], { json, cancel, dryRun, ...body }: Options) {
    const ids = [...new Set(given)];
    if (body.message !== undefined && ids.length > 1) {
      throw invalid("--message would give every task the same one", {
        hint: "Land them one by one, or leave it out to use their titles",
      });
    }
    if ((body.include ?? body.exclude ?? body.tree) !== undefined && ids.length > 1) {
      throw invalid("--include, --exclude and --tree name the files of one task", {
        hint: "Land that one by itself",
      });
    }
    using interruption = catchInterruption();
    const watching = { client: connect(), json, signal: interruption.signal };
    try {
      const act = cancel ? cancelLandings : dryRun ? previewLandings : landTasks;
      return await act(watching, ids, body) ? EXIT.ok : EXIT.refused;
    } catch (error) {
      if (!interruption.signal.aborted) throw error;
      warn(`landing goes on; to give it up: vincent task land ${ids.join(" ")} --cancel`);
      return EXIT.interrupted;
    }
  },
} satisfies CliCommand;
