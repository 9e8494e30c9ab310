// Windows runs a .cmd or .bat file through cmd, which reads its arguments as code.
import { win32 } from "node:path";

/** What npm writes for a package's program: a script and its interpreter, or an executable. */
const NPM_SHIM = new RegExp(
  String.raw`^@ECHO off\nGOTO start\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n:start\nSETLOCAL\n` +
    String.raw`CALL :find_dp0\n+(?:IF EXIST .*\n.*\n\) ELSE \(\n +SET "_prog=(?<runner>\w+)"\n` +
    String.raw`(?:.*\n)?\)\n+endLocal & .* & "%_prog%"(?<flags>[\w =-]*))?` +
    String.raw`"%dp0%\\(?<target>[^"%\n]+)" +%\*\n*$`,
);

/** Deno quotes each argument for cmd, but a batch file that passes it on may undo that. */
const UNSAFE = /[%!^&|<>\r\n]/;

interface Disk {
  read(file: string): string;
  /** The executable that a name or a path stands for. */
  find(program: string): string | undefined;
}

export function isBatchFile(file: string): boolean {
  return /\.(cmd|bat)$/i.test(file);
}

/**
 * The argv that gives `args`, unchanged, to the program behind a batch file. An npm shim is passed
 * by altogether, which also makes the program our own child.
 */
export function batchArgv(file: string, args: string[], disk: Disk): string[] | Unstartable {
  const direct = behindNpmShim(file, disk);
  if (direct) return [...direct, ...args];
  const [unsafe] = UNSAFE.exec(args.join("")) ?? [];
  if (!unsafe) return [file, ...args];
  const message = `${file} is a batch file, so cmd could read the ${JSON.stringify(unsafe)} in ` +
    "its arguments as code; name the program that it starts instead";
  return { kind: "unstartable", missing: false, message };
}

function behindNpmShim(file: string, disk: Disk): string[] | undefined {
  const text = disk.read(file).replaceAll("\r\n", "\n");
  const { runner, flags = "", target } = NPM_SHIM.exec(text)?.groups ?? {};
  if (!target) return undefined;
  const beside = (path: string) => win32.join(win32.dirname(file), path);
  const program = runner
    ? disk.find(beside(`${runner}.exe`)) ?? disk.find(runner)
    : disk.find(beside(target));
  if (!program || isBatchFile(program)) return undefined;
  return runner ? [program, ...flags.split(" ").filter(Boolean), beside(target)] : [program];
}

export interface Unstartable {
  kind: "unstartable";
  /** The program itself is not there. */
  missing: boolean;
  message: string;
}
