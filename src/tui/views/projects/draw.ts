import type { Info } from "../../../contract/daemon.ts";
import type { Project } from "../../../contract/projects.ts";
import { loadWords } from "../../../display/project.ts";
import { paint, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import type { Column } from "../../layout/columns.ts";
import { heading, listing, pathLine, type Rows } from "../../layout/listing.ts";

const COLUMNS: Column[] = [
  { title: "ID", side: "right" },
  { title: "NAME", max: 28, min: 14 },
  { title: "RUNNING" },
  { title: "BRANCH", max: 24, min: 10 },
  { title: "WORKFLOW", max: 24, min: 10 },
];

export function drawProjects(rows: Rows<Project>, info: Info, frame: Frame): Text[] {
  const slots = [`${info.slots.used}/${info.max_parallel_tasks} `, paint.dim("slots")];
  return listing({
    head: heading("Projects", [slots], frame.width),
    columns: COLUMNS,
    rows,
    cells: (project) => [
      project.id,
      project.name,
      load(project),
      project.default_branch,
      project.default_workflow ?? paint.dim("adhoc"),
    ],
    about: ({ path, branch_template }) => [
      pathLine(path, frame.width),
      branch_template && [paint.dim("Branches are named "), branch_template],
    ],
    empty: `No projects yet. Press ${frame.keys.add} to add a git repository.`,
  }, frame);
}

function load(project: Project): Text {
  const { slots_used: used, max_parallel_tasks: cap } = project;
  const text = loadWords(project);
  if (used === 0) return paint.dim(text);
  return cap && used >= cap ? paint.yellow(text) : paint.cyan(text);
}
