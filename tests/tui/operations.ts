// Which operations a client calls, read from the code that its entry point leads to. A control
// counts only while something uses it, so taking it off its page or out of its table is noticed.
import { posix } from "node:path";
import { ROOT } from "../kit/program.ts";

export const ENTRIES = { cli: "src/cli/run.ts", tui: "src/tui/open.ts", web: "src/web/main.tsx" };

export const readSource = (file) => Deno.readTextFileSync(`${ROOT}/${file}`);

/** How a call is written. All but the first are controls that build their operation's name. */
const CALLS = [
  [/\.(?:call|send)\(\s*"(\w+)"/g, (name) => name],
  [/\b(?:plain|plainAction|verdict)\(\s*"(\w+)"/g, (action) => `task_${action}`],
  [/deleteCommand\(\{\s*noun: "(\w+)"/g, (noun) => `${noun}_delete`],
  [/`project_github_\$\{kind\}s`/g, () => ["project_github_issues", "project_github_pulls"]],
];

export function operationsOf(client, read = readSource) {
  const code = reachedCode(client, read);
  return new Set(
    CALLS.flatMap(([call, named]) => [...code.matchAll(call)].flatMap(([, word]) => named(word))),
  );
}

const WHOLE = "*";

function reachedCode(client, read) {
  const modules = new Map();
  const reached = new Set();
  function visit(file, name) {
    if (!file.startsWith(`src/${client}/`) && !file.startsWith("src/client/")) return;
    const { statements, imports } = modules.getOrInsertComputed(file, () => parse(read(file)));
    const beside = (path) => posix.join(posix.dirname(file), path);
    for (const statement of statements) {
      if (reached.has(statement) || (name !== WHOLE && name !== statement.name)) continue;
      reached.add(statement);
      for (const [, path] of statement.text.matchAll(/import\(\s*"(\..+?)"/g)) {
        visit(beside(path), WHOLE);
      }
      const bare = statement.text.replace(/"(?:[^"\\\n]|\\.)*"/g, "");
      for (const word of new Set(bare.match(/\w+/g))) {
        const from = imports.get(word);
        if (from) visit(beside(from.path), from.name);
        else visit(file, word);
      }
    }
  }
  visit(ENTRIES[client], WHOLE);
  return [...reached].map(({ text }) => text).join("\n");
}

/** The formatter starts every top-level statement, and nothing else but a closer, at the margin. */
function parse(source) {
  const statements = [];
  const imports = new Map();
  const code = source.replace(/^\s*(\/\/.*|\/\*\*[^]*?\*\/)$/gm, "");
  for (const text of code.split(/^(?=[a-z])/im)) {
    const [, clause, path] = /^import ([^]*?) from "(.+)"/.exec(text) ?? [];
    if (!clause) {
      const declared = /^(?:export )?(?:async )?(default|(?:function\*?|const|let|class) (\w+))/;
      const [, keyword, name] = declared.exec(text) ?? [];
      statements.push({ name: name ?? keyword, text });
    } else if (path.startsWith(".") && !clause.startsWith("type ")) {
      for (const [local, name] of namesIn(clause)) imports.set(local, { path, name });
    }
  }
  return { statements, imports };
}

/** Each local name of an import, with the name under which it is exported. */
function namesIn(clause) {
  const [outer, braced = ""] = clause.split("{");
  const [, star, whole] = /(\* as )?(\w+)/.exec(outer) ?? [];
  const named = [...braced.matchAll(/(\w+)(?: as (\w+))?/g)]
    .map(([, name, local = name]) => [local, name]);
  return whole ? [[whole, star ? WHOLE : "default"], ...named] : named;
}
