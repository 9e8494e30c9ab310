/** What the kit does otherwise on Windows. */
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./program.ts";

export const IS_WINDOWS = Deno.build.os === "windows";

/** What Windows, its shells and Wine cannot do without. */
const INHERITED = /^(PATHEXT|System(Root|Drive)|windir|ComSpec|Program(Files|Data).*|WINE.*)$/i;

export function windowsEnvironment(home, temporary) {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.test(name));
  return {
    ...Object.fromEntries(inherited),
    PATH: [`${ROOT}\\tests\\kit\\bin`, dirname(Deno.execPath()), Deno.env.get("PATH")].join(";"),
    USERPROFILE: home,
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
    TEMP: temporary,
    TMP: temporary,
    DENO_NO_UPDATE_CHECK: "1",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
  };
}

/** The scripted agent's files by name. It is installed as npm installs the real one. */
export function windowsAgent(directory, probes) {
  const script = pathToFileURL(`${ROOT}/tests/kit/scripted-claude.js`).href;
  return {
    "claude.js": `const answer = ${JSON.stringify(probes)}[Deno.args[0]];
if (answer) console.log(answer), Deno.exit();
Deno.args.unshift(${JSON.stringify(directory)});
await import(${JSON.stringify(script)});`,
    "claude.cmd": String.raw`@ECHO off
GOTO start
:find_dp0
SET dp0=%~dp0
EXIT /b
:start
SETLOCAL
CALL :find_dp0

IF EXIST "%dp0%\deno.exe" (
  SET "_prog=%dp0%\deno.exe"
) ELSE (
  SET "_prog=deno"
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" run -A --no-config "%dp0%\claude.js" %*
`.replaceAll("\n", "\r\n"),
  };
}
