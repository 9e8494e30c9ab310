import { invalid } from "../../base/errors.ts";
import { connect } from "../../client/discovery.ts";
import type { Project } from "../../contract/projects.ts";
import { printTable } from "../../display/table.ts";
import type { CliCommand } from "../command.ts";
import { absolutePath } from "../input/files.ts";
import { A_PROJECT, resolveProject } from "../input/project.ts";
import { integer } from "../input/values.ts";
import { advise, JSON_FLAG, type JsonOption, printJson, printResult } from "../output/messages.ts";

interface AddOptions extends JsonOption {
  name?: string;
  defaultBranch?: string;
  workflow?: string;
  maxParallel?: number;
}

const add = {
  summary: "Register a repository",
  declare: (command) =>
    command
      .argument("<path>", "the top level of its main checkout, or a worktree of a bare one")
      .option("--name <name>", "what to call it (default: its directory's name)")
      .option("--default-branch <branch>", "the branch that tasks start from (default: detected)")
      .option("--workflow <name>", "the workflow of tasks that name none")
      .option("--max-parallel <n>", "how many of its tasks may run at once", integer)
      .option(...JSON_FLAG),
  async run(path: string, options: AddOptions) {
    const project = await connect().call("project_create", {
      body: {
        path: absolutePath(path),
        name: options.name,
        default_branch: options.defaultBranch,
        default_workflow: options.workflow,
        max_parallel_tasks: options.maxParallel,
      },
    });
    const facts = `${project.path}, default branch ${project.default_branch}`;
    const { id, name, default_branch, default_branch_reason: reason } = project;
    const why = reason && `  ${default_branch} was chosen because ${reason}\n` +
        `  To change that: vincent project edit ${id} --default-branch BRANCH`;
    printResult(
      options,
      project,
      `project ${id} registered: ${name} (${facts})`,
      ...why?.split("\n") ?? [],
    );
  },
} satisfies CliCommand;

const ls = {
  summary: "List the registered repositories",
  declare: (command) => command.option(...JSON_FLAG),
  async run(options: JsonOption) {
    const projects = await connect().call("project_list");
    if (options.json) return printJson(projects);
    await printTable(
      ["ID", "NAME", "PATH", "BRANCH", "WORKFLOW", "CAP"],
      projects.map((project) => [
        project.id,
        project.name,
        project.path,
        project.default_branch,
        project.default_workflow ?? "adhoc",
        project.max_parallel_tasks,
      ]),
    );
    if (projects.length === 0) advise(options, "Register one with: vincent project add PATH");
  },
} satisfies CliCommand;

interface EditOptions extends JsonOption {
  name?: string;
  path?: string;
  defaultBranch?: string;
  workflow?: string;
  maxParallel?: number | string;
  branchTemplate?: string;
}

const edit = {
  summary: "Change a project's settings",
  details: 'A blank value ("") clears --workflow, --max-parallel or --branch-template.',
  declare: (command) =>
    command
      .argument("<project>", A_PROJECT)
      .option("--name <name>", "what to call it")
      .option("--path <path>", "where the repository is now")
      .option("--default-branch <branch>", "the branch that tasks start from")
      .option("--workflow <name>", "the workflow of tasks that name none")
      .option("--max-parallel <n>", "how many of its tasks may run at once", capOrBlank)
      .option("--branch-template <template>", "how its tasks' branches are named")
      .option(...JSON_FLAG),
  async run(wanted: string, options: EditOptions) {
    const cap = options.maxParallel;
    const body = {
      name: options.name,
      path: options.path && absolutePath(options.path),
      default_branch: options.defaultBranch,
      default_workflow: clearIfBlank(options.workflow),
      max_parallel_tasks: typeof cap === "string" ? null : cap,
      branch_template: clearIfBlank(options.branchTemplate),
    };
    if (Object.values(body).every((value) => value === undefined)) {
      throw invalid("nothing to change", { hint: "See: vincent project edit --help" });
    }
    const client = connect();
    const { id } = await resolveProject(client, wanted);
    const project = await client.call("project_patch", { id, body });
    printResult(options, project, `project ${id} updated: ${project.name} (${settings(project)})`);
  },
} satisfies CliCommand;

function capOrBlank(text: string): number | string {
  return text.trim() === "" ? text : integer(text);
}

function clearIfBlank(text: string | undefined) {
  return text?.trim() === "" ? null : text;
}

function settings(project: Project): string {
  return [
    project.path,
    `default branch ${project.default_branch}`,
    `workflow ${project.default_workflow ?? "adhoc"}`,
    `cap ${project.max_parallel_tasks ?? "none"}`,
    `branch template ${project.branch_template ?? "inherited"}`,
  ].join(", ");
}

const rm = {
  summary: "Forget a project and its tasks",
  details: "The repository stays, and so does every branch that holds a commit.",
  declare: (command) =>
    command
      .argument("<project>", A_PROJECT)
      .option("--force", "also with tasks that are not archived, removing their worktrees")
      .option(...JSON_FLAG),
  async run(wanted: string, options: JsonOption & { force?: boolean }) {
    const client = connect();
    const { id } = await resolveProject(client, wanted);
    await client.call("project_delete", { id, query: { force: options.force } });
    printResult(options, { id, removed: true }, `project ${id} removed`);
  },
} satisfies CliCommand;

export default {
  summary: "Register and manage repositories",
  subcommands: { add, ls, edit, rm },
} satisfies CliCommand;
