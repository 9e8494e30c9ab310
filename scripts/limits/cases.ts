import { MIB } from "../../src/base/text.ts";
import { MAX_LINES } from "../../src/yaml/limits.ts";

export interface Case {
  name: string;
  /** The `vincent workflow` command that reads the file. */
  command: "validate" | "render";
  source(): string;
  /** What vincent must say. */
  says: RegExp;
  /** The file passes no limit, so it is read to its end. */
  within: boolean;
}

const ANY_VERDICT = /\.yaml: (ok|invalid)/;

/** As many of `unit` as leave room, in a file of the largest size, for a workflow around them. */
const fill = (unit: string) => unit.repeat((MIB - 1000) / unit.length);
/** As many of the line `unit` as leave room for a few more. */
const lines = (unit: string) => unit.repeat(MAX_LINES - 10);
const times = (count: number, each: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => each(i)).join("");
const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;

const workflow = (step: string, more = "") => `name: w\n${more}steps:\n  - {id: a, ${step}}\n`;
const prompt = (text: string) => workflow(`type: agent, prompt: ${quoted(text)}`);
const run = (shell: string, text: string) =>
  workflow(`type: command, shell: ${shell}, run: ${quoted(text)}`);
const patterns = (count: number, pattern: string, value = "a") =>
  workflow(
    "type: agent, prompt: a",
    `fields:\n  - {name: f, pattern: &p ${quoted(pattern)}, default: &v ${value}}\n` +
      times(count - 1, (i) => `  - {name: f${i}, pattern: *p, default: *v}\n`),
  );
/** A list of `count` steps, of which all but the first take their prompt through an alias. */
const shared = (count: number, text: string) =>
  workflow(`type: agent, prompt: &p ${quoted(text)}`) +
  times(count - 1, (i) => `  - {id: a${i}, type: agent, prompt: *p}\n`);

function group(command: Case["command"], says: RegExp, sources: Record<string, () => string>) {
  const within = says === ANY_VERDICT;
  return Object.entries(sources)
    .map(([name, source]): Case => ({ name, command, source, says, within }));
}

export const CASES: Case[] = [
  ...group("validate", /limit of 1 MiB/, {
    "size: one byte over": () => "#".repeat(MIB + 1),
    "size: 64 MiB": () => "#".repeat(64 * MIB),
  }),
  ...group("validate", /50,000 lines/, { "lines: 1 MiB of them": () => fill("\n") }),
  ...group("validate", /10,000 nodes/, {
    "nodes: 1 MiB of flow items": () => `[${fill("a,")}]`,
    "nodes: block items": () => lines("-\n"),
    "nodes: keys": () => lines("a:\n"),
    "nodes: 1 MiB of empty maps": () => `[${fill("{},")}]`,
    "nodes: after blank lines": () => `${lines("\n")}[${"a,".repeat(10_000)}]`,
    "nodes: billion laughs": () =>
      "k0: &k0 lol\n" + times(40, (i) => `k${i + 1}: &k${i + 1} [${`*k${i},`.repeat(10)}]\n`),
    "nodes: merges": () =>
      `a: &a {${times(2000, (i) => `k${i}: 1,`)}}\nb: {<<: [${"*a,".repeat(9000)}]}`,
  }),
  ...group("validate", /4 MiB of text/, {
    "aliases: one long string": () => `a: &a ${"x".repeat(900_000)}\nb: [${"*a,".repeat(5000)}]`,
  }),
  ...group("validate", /100 levels/, {
    "YAML nesting: flow lists": () => fill("["),
    "YAML nesting: flow maps": () => fill("{a: "),
    "YAML nesting: block lists": () => fill("- "),
    "YAML nesting: indentation": () => times(1400, (i) => `${" ".repeat(i)}a:\n`),
  }),
  ...group("validate", ANY_VERDICT, {
    "YAML within limits: blank lines": () => lines("\n"),
    "YAML within limits: comments": () => lines("#\n"),
    "YAML within limits: tabs": () => lines("\t\n"),
    "YAML within limits: block lines": () => `a: |\n${lines(" a\n")}`,
    "YAML within limits: blank block": () => `a: >\n a\n${lines("\n")} a`,
    "YAML within limits: folded lines": () => `a: b\n${lines(" a\n")}`,
    "YAML within limits: quoted lines": () => `a: "${lines(" a\n")} "`,
    "YAML within limits: spaces": () => `a: "a${fill(" ")}a\n a"\nb: c: d`,
    "YAML within limits: stray brackets": () => "]".repeat(79_000),
    "YAML within limits: stray commas": () => `[${",".repeat(79_000)}]`,
    "YAML within limits: documents": () => lines("---\n"),
    "YAML within limits: unknown keys": () => times(4900, (i) => `descriptio${i}: 1\n`),
    "YAML within limits: long aliases": () =>
      `a: &${"a".repeat(500_000)}b 1\nb: *${"a".repeat(500_000)}c`,
  }),
  ...group("validate", /nesting limit of 100/, {
    "template nesting: blocks": () => prompt(fill("{{if 1}}")),
    "template nesting: parentheses": () => prompt(`{{${fill("(")}}}`),
  }),
  ...group("render", /nesting limit of 100/, {
    "template nesting: recursion": () =>
      prompt('{{define "r"}}{{template "r"}}{{end}}{{template "r"}}'),
    "template nesting: sh": () => run("sh", `${fill('"$(')}{{1}}`),
    "template nesting: pwsh": () => run("pwsh", `${fill('"$(')}{{1}}`),
  }),
  ...group("render", /limit of 4 MiB/, {
    "render size: a loop": () => prompt(`{{range 999999}}${"x".repeat(1000)}{{end}}`),
    "render size: doubling": () => prompt('{{$x := "x"}}{{range 64}}{{$x = print $x $x}}{{end}}'),
    "render size: padding": () => prompt(`{{printf "${fill("%999999[1]d")}" 1}}`),
  }),
  ...group("render", /limit of (a million|4 MiB)/, {
    "operations: an empty loop": () => prompt("{{range 9223372036854775807}}{{end}}"),
    "operations: printing": () => prompt("{{range 9999999}}{{.}}{{end}}"),
    "operations: printf": () => prompt('{{range 9999999}}{{$x := printf "%e" 1e300}}{{end}}'),
    "operations: long strings": () =>
      prompt('{{$x := printf "%999999d" 1}}{{range 9999999}}{{$y := urlquery $x}}{{end}}'),
    "operations: escaping": () =>
      prompt('{{$x := "<"}}{{range 64}}{{$x = js (print $x $x)}}{{end}}'),
    "operations: many variables": () =>
      prompt(`{{$a := 1}}${times(50_000, (i) => `{{$v${i} := 1}}`)}{{range 9999999}}{{$a}}{{end}}`),
    "operations: in a command": () => run("sh", "echo {{range 9999999}}{{1}}{{end}}"),
  }),
  ...group("validate", ANY_VERDICT, {
    "templates within limits: actions": () => prompt(fill("{{1}}")),
    "templates within limits: arguments": () => prompt(`{{print ${fill("1 ")}}}`),
    "templates within limits: members": () => prompt(fill("{{.Tsak}}")),
    "templates within limits: aliased": () => shared(400, "{{1}}".repeat(2000)),
    "templates within limits: sh": () => run("sh", fill("{{1}} ")),
    "templates within limits: pwsh": () => run("pwsh", fill("{{1}} ")),
    "templates within limits: cmd": () => run("cmd", fill("{{1}} ")),
  }),
  ...group("validate", /does not match|invalid repeat/, {
    "pattern: catastrophic elsewhere": () => patterns(1, "^(a+)+$", `${fill("a")}b`),
    "pattern: nested counts": () => patterns(1, "((a{1000}){1000}){1000}"),
  }),
  ...group("validate", /limit of 10,000 characters/, {
    "pattern: 1 MiB of letters": () => patterns(1, fill("b")),
    "pattern: 1 MiB of groups": () => patterns(1, fill("(")),
    "pattern: counts in many fields": () => patterns(1000, "b{1000}".repeat(100)),
  }),
];
