import { Option } from "commander";
import { connect } from "../../client/discovery.ts";
import { printTable } from "../../display/table.ts";
import { LAST_GOOD, workflowStatus } from "../../display/workflow.ts";
import type { CliCommand } from "../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../input/project.ts";
import { FIELD_FLAG, withSelection } from "../input/task-options.ts";
import { each, id } from "../input/values.ts";
import { advise, JSON_FLAG, type JsonOption, printJson, warn } from "../output/messages.ts";
import type { GraphOptions } from "../workflow/graph.ts";
import type { InitOptions } from "../workflow/init.ts";
import type { RenderOptions } from "../workflow/render-inputs.ts";
import type { ValidateOptions } from "../workflow/validate.ts";

const ls = {
  summary: "List the workflows",
  declare: (command) =>
    command.option(PROJECT_FLAG, `add a project's own: ${A_PROJECT}`).option(...JSON_FLAG),
  async run(options: JsonOption & { project?: string }) {
    const client = connect();
    const project_id = await optionalProjectId(client, options.project);
    const { workflows } = await client.call("workflow_list", { query: { project_id } });
    if (options.json) return printJson(workflows);
    await printTable(
      ["NAME", "SCOPE", "STATUS", "STEPS", "PLATFORMS", "DESCRIPTION"],
      workflows.map((entry) => [
        entry.name,
        entry.scope,
        workflowStatus(entry),
        entry.steps.length,
        entry.platforms?.join(","),
        entry.description.trim(),
      ]),
    );
    for (const { name, file, fault, last_good } of workflows) {
      if (fault) warn(`${name} cannot run: ${fault.message}`);
      if (last_good) warn(`${file} is invalid. ${LAST_GOOD}`);
    }
    const broken = workflows.find((entry) => entry.error);
    if (broken) advise(options, `See what is wrong with: vincent workflow validate ${broken.file}`);
    if (!project_id) advise(options, "Add this repository's own with: --project .");
  },
} satisfies CliCommand;

const init = {
  summary: "Write a new workflow, from a starter or an example",
  details: `The examples for --from:
  checks         the manifest's lint, type and test commands, for other workflows to include
  converge       implement, then repair in a loop until the checks pass
  cursor-review  have Cursor write a review
  docs-update    find where the docs have drifted, and correct them
  feature-pr     implement, check, wait for approval, push
  fix-and-test   reproduce a bug with a test, then fix it
  go-checks      go test and go vet, for other workflows to include
  ship           fields, questions, guards and an include
  split-work     plan parts, build them side by side, merge`,
  needs: ["net", "write"],
  declare: (command) =>
    command
      .argument("<name>", "the workflow's name, and its file's")
      .option(
        "--from <example>",
        "start from an example, or copy a built-in workflow such as adhoc",
      )
      .option(PROJECT_FLAG, `write it in a project, not for all of them: ${A_PROJECT}`)
      .option(
        "--check <command>",
        "what tests the repository; by default project.yaml's check, else its manifest's",
      )
      .option(...JSON_FLAG),
  async run(name: string, options: InitOptions) {
    const { init } = await import("../workflow/init.ts");
    await init(name, options);
  },
} satisfies CliCommand;

const validate = {
  summary: "Check workflow files, with no daemon",
  details: "Your settings play no part, so the verdict is the same on every machine.",
  needs: [],
  declare: (command) =>
    command
      .argument("<path...>", "files, directories of them, or - for standard input")
      .option("--strict", "fail on warnings too")
      .addOption(
        new Option("--format <format>", "github prints Actions annotations")
          .choices(["text", "github"]).conflicts("json"),
      )
      .option("--agent <name>", "accept an agent that you configure (repeatable)", each(String))
      .option(...JSON_FLAG),
  async run(paths: string[], options: ValidateOptions) {
    const { validate } = await import("../workflow/validate.ts");
    return await validate(paths, options);
  },
} satisfies CliCommand;

const render = {
  summary: "Show a workflow's prompts and commands filled in, without running them",
  details: "What only a run can know appears as a <placeholder>. --task and --project need the " +
    "daemon, and also put includes and lanes' workflows in their places.",
  declare: (command) =>
    withSelection(
      command
        .argument("<file>", "a workflow file, or - for standard input")
        .option("--task <id>", "use a task's values", id)
        .option(PROJECT_FLAG, `use a project's values: ${A_PROJECT}`)
        .option("--title <text>", "the task's title")
        .option("--description <text>", "its description")
        .option(...FIELD_FLAG),
    ).option(...JSON_FLAG),
  async run(file: string, options: RenderOptions) {
    const { render } = await import("../workflow/render.ts");
    return await render(file, options);
  },
} satisfies CliCommand;

const graph = {
  summary: "Draw a workflow's steps",
  details: "A file needs no daemon; a name does.",
  declare: (command) =>
    command
      .argument("<workflow>", "a file, a name, or - for standard input")
      .addOption(
        new Option("--format <format>", "mermaid is for Markdown pages")
          .choices(["text", "mermaid"]).conflicts("json"),
      )
      .option(PROJECT_FLAG, `where to look for a name, if not here: ${A_PROJECT}`)
      .option(...JSON_FLAG),
  async run(target: string, options: GraphOptions) {
    const { graph } = await import("../workflow/graph.ts");
    await graph(target, options);
  },
} satisfies CliCommand;

const schema = {
  summary: "Print the JSON Schema of workflow files, for editors",
  details: "Save it, then start a workflow with: # yaml-language-server: $schema=PATH",
  needs: [],
  declare: (command) => command.option(...JSON_FLAG),
  async run() {
    const { jsonSchema } = await import("../../workflow/schema/json-schema.ts");
    printJson(jsonSchema());
  },
} satisfies CliCommand;

export default {
  summary: "List, write and check workflows",
  aliases: ["wf"],
  subcommands: { ls, validate, init, render, graph, schema },
} satisfies CliCommand;
