import { shellWord } from "../base/text.ts";
import { dirsEnvironment, resolveDirs } from "../config/dirs.ts";
import { statOf } from "../disk/lookup.ts";
import { batchScript, shellOverrides } from "./launch.ts";
import { launcher, packedFile, runtimeSettings, selfCommand } from "./self.ts";

/** Writes a `vincent` into `binDir` that reaches this daemon, whatever environment a step has. */
export function installShim(binDir: string): void {
  Deno.mkdirSync(binDir, { recursive: true, mode: 0o700 });
  const dirs = Object.entries(dirsEnvironment(resolveDirs()));
  const settings = Object.entries(runtimeSettings());
  const lines = [
    "#!/bin/sh",
    ...dirs.map(([name, dir]) => `[ -n "$${name}" ] || export ${name}=${shellWord(dir)}`),
    ...fallbackIfPruned(),
    ...shellOverrides(Object.fromEntries(settings.map(([name, to]) => [name, shellWord(to)]))),
    `exec ${launcher().map(shellWord).join(" ")} "$@"`,
  ];
  replaceScript(`${binDir}/vincent`, `${lines.join("\n")}\n`);
  if (Deno.build.os !== "windows") return;
  if (Deno.build.standalone) copySelf(`${binDir}/vincent.exe`);
  else replaceScript(`${binDir}/vincent.cmd`, batchShim(dirs));
}

/** Through a batch file, cmd would read the title in `vincent status "TITLE"` as code. */
function copySelf(path: string): void {
  try {
    Deno.copyFileSync(Deno.execPath(), path);
  } catch (error) {
    // A copy that is running cannot be replaced, and serves until the next start.
    if (!statOf(path)?.size) throw error;
  }
}

function batchShim(dirs: [string, string][]): string {
  const word = (text: string) => `"${text.replaceAll("%", "%%")}"`;
  const assign = ([name, value]: [string, string]) => `set ${word(`${name}=${value}`)}`;
  return batchScript([
    "setlocal",
    ...dirs.map((dir) => `if not defined ${dir[0]} ${assign(dir)}`),
    ...Object.entries(selfCommand([]).env).map(assign),
    `${launcher().map(word).join(" ")} %*`,
  ].join("\n"));
}

/** The cache may be cleared, and Claude Code's status line calls the shim long after its daemon. */
function fallbackIfPruned(): string[] {
  const packed = packedFile();
  if (!packed) return [];
  const entry = decodeURIComponent(new URL(Deno.mainModule).pathname);
  const isUnpacked = `[ -f ${shellWord(entry)} ] && [ -x ${shellWord(Deno.execPath())} ]`;
  return [`${isUnpacked} || exec ${shellWord(packed)} "$@"`];
}

/** By rename, since a step that outlived the last daemon may be reading the old script. */
function replaceScript(path: string, text: string): void {
  Deno.writeTextFileSync(`${path}.tmp`, text, { mode: 0o700 });
  Deno.renameSync(`${path}.tmp`, path);
}
