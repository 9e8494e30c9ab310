import { homeDirectory } from "../../config/dirs.ts";
import { printTable } from "../../display/table.ts";
import { type CliCommand, EXIT } from "../command.ts";
import { each } from "../input/values.ts";
import {
  advise,
  JSON_FLAG,
  type JsonOption,
  printError,
  printJson,
  printResult,
  warn,
} from "../output/messages.ts";

const ls = {
  summary: "List the skills in this program, and whether they are installed",
  aliases: ["list"],
  needs: [],
  declare: (command) => command.option(...JSON_FLAG),
  async run(options: JsonOption) {
    const { detectSkills } = await import("../../skills/detect.ts");
    const skills = await detectSkills(homeDirectory());
    if (options.json) return printJson(skills);
    await printTable(
      ["SKILL", "SHIPPED", "STATE", "AGENTS"],
      skills.map(({ name, shipped_version, state, links }) => [
        name,
        shipped_version,
        state,
        links.map(({ agent }) => agent).join(","),
      ]),
    );
    if (skills.some(({ state }) => state === "absent" || state === "older")) {
      advise(options, "Bring them up to date with: vincent skills install");
    }
  },
} satisfies CliCommand;

const install = {
  summary: "Put skills in ~/.agents/skills, and link them for each agent",
  details: "A copy that you have edited is moved aside, never overwritten.",
  personOnly: true,
  needs: ["write", "sys"],
  declare: (command) =>
    command
      .argument("[name...]", "default: every skill that is not current")
      .option("--agent <a,b>", "claude, codex or cursor (repeatable; default: all)", each(String))
      .option(...JSON_FLAG),
  async run(names: string[], options: JsonOption & { agent?: string[] }) {
    const { installSkills } = await import("../../skills/install.ts");
    const results = await installSkills({
      home: homeDirectory(),
      names,
      agents: (options.agent ?? []).flatMap((list) => list.split(",").map((name) => name.trim())),
      onMovedAside: (from, to) => warn(`${from} was not as vincent wrote it; it is now ${to}`),
    });
    printResult(
      options,
      results,
      results.length === 0 && "every skill is current",
      ...results.map(({ skill, path, ok }) => ok && `installed ${skill} in ${path}`),
    );
    const failures = results.filter(({ ok }) => !ok);
    for (const { skill, error } of failures) printError(`cannot install ${skill}: ${error}`);
    return failures.length > 0 ? EXIT.refused : EXIT.ok;
  },
} satisfies CliCommand;

export default {
  summary: "Teach your own agents to use vincent",
  subcommands: { ls, install },
} satisfies CliCommand;
