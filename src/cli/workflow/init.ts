import { type ChosenCheck, initWorkflow } from "../../authoring/init.ts";
import type { OtherCommands } from "../../authoring/project.ts";
import { shellWord } from "../../base/text.ts";
import { connect } from "../../client/discovery.ts";
import { paths, resolveDirs } from "../../config/dirs.ts";
import { GO_CHECK } from "../../config/manifests.ts";
import { resolveProject } from "../input/project.ts";
import { joined } from "../../display/format.ts";
import { advise, type JsonOption, printResult, warn } from "../output/messages.ts";
import { paint, type Text } from "../../display/text.ts";

export interface InitOptions extends JsonOption {
  from?: string;
  project?: string;
  check?: string;
}

export async function init(name: string, options: InitOptions): Promise<void> {
  const { from } = options;
  const project = options.project === undefined
    ? undefined
    : await resolveProject(connect(), options.project);
  const { file, scope, shadows, check, others, missing } = initWorkflow({
    name,
    from,
    project,
    check: options.check,
    globalDir: paths(resolveDirs()).workflows,
    directory: project?.path ?? Deno.cwd(),
  });
  printResult(
    options,
    { file, name, scope, from, shadows, check: check?.command, ...others },
    file,
    checkLine(check),
    ...others ? otherLines(others) : [],
  );

  for (const lower of shadows) warn(`"${name}" now shadows the ${lower} workflow of that name`);
  if (check?.source === "none") {
    const why = check.why ?? "no manifest here says how to test the repository";
    warn(
      `${why}, so the workflow's check only fails; ` +
        'edit its "Replace this line" commands, or remove the file and pass --check',
    );
  }
  if (options.check !== undefined && !check) {
    warn(`${from} has no test command of its own, so --check was not used`);
  }
  if (from === "go-checks" && check?.source === "manifest" && check.command !== GO_CHECK) {
    warn(
      "go-checks is made for Go; --from checks also takes this repository's lint and type checks",
    );
  }
  for (const included of missing) {
    const install = joined(
      " ",
      `vincent workflow init ${included} --from ${included}`,
      project && `--project ${project.id}`,
      check?.source === "given" && `--check ${shellWord(check.command)}`,
    );
    warn(`it includes "${included}", which is not installed; install it with: ${install}`);
  }
  advise(options, `Use it with: vincent task add --workflow ${name} --title "…"`);
}

function otherLines({ setup, lint, types }: OtherCommands): Text[] {
  const none = paint.dim("no separate command");
  return [
    [paint.dim("lint: "), lint ?? none],
    [paint.dim("types: "), types ?? none],
    setup && [paint.dim("setup: "), setup],
  ];
}

function checkLine(check: ChosenCheck | undefined): Text {
  if (!check || check.source === "none") return undefined;
  const reason = check.source === "manifest" && paint.dim(` (from ${check.manifest})`);
  return [paint.dim("check: "), check.command, reason];
}
