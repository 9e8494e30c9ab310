import { dirname, join } from "node:path";
import { invalid, messageOf } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import { paths, resolveDirs } from "../../config/dirs.ts";
import { readUserFile } from "../../disk/user-file.ts";
import { writeAtomically } from "../../disk/write.ts";
import { installShim } from "../../process/shim.ts";
import { absolutePath } from "../input/files.ts";
import { type StatusLine, unwrap, wrap } from "./wrapped.ts";

const OURS = /vincent'? statusline(?: --wrap-b64 ([\w=-]+))?$/;

interface Edit {
  file: string;
  changed: boolean;
}

/** Makes vincent Claude Code's status line, around whichever one is there. */
export function install(): Edit {
  // The shim keeps its path when the program is moved or upgraded: each daemon writes it anew.
  const { bin } = paths(resolveDirs());
  installShim(bin);
  const ours = `${shellWord(join(bin, "vincent"))} statusline`;
  return editStatusLine((current) => {
    const theirs = withoutOurs(current);
    const command = theirs ? `${ours} --wrap-b64 ${wrap(theirs)}` : ours;
    return { ...theirs, type: "command", command };
  });
}

export function uninstall(): Edit {
  return editStatusLine(withoutOurs);
}

function withoutOurs(entry: StatusLine | undefined): StatusLine | undefined {
  const match = OURS.exec(entry?.command ?? "");
  if (!match) return entry;
  return match[1] ? unwrap(match[1]) : undefined;
}

function editStatusLine(edit: (entry: StatusLine | undefined) => StatusLine | undefined): Edit {
  // Through any link: people keep this file in a repository of dotfiles.
  const file = absolutePath(settingsFile());
  const { text, settings, mode } = readSettings(file);
  const statusLine = edit(settings.statusLine);
  const changed = JSON.stringify(statusLine) !== JSON.stringify(settings.statusLine);
  if (changed) {
    const indent = /^[ \t]+/m.exec(text)?.[0] ?? 2;
    Deno.mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, `${JSON.stringify({ ...settings, statusLine }, null, indent)}\n`, mode);
  }
  return { file, changed };
}

function settingsFile(): string {
  const own = Deno.env.get("CLAUDE_CONFIG_DIR");
  if (own) return join(own, "settings.json");
  const home = Deno.env.get(Deno.build.os === "windows" ? "USERPROFILE" : "HOME");
  if (home) return join(home, ".claude", "settings.json");
  throw invalid("cannot locate Claude Code's settings", { hint: "Set CLAUDE_CONFIG_DIR" });
}

interface SettingsFile {
  text: string;
  settings: { statusLine?: StatusLine };
  mode: number;
}

function readSettings(file: string): SettingsFile {
  const read = readUserFile(file);
  if (!read.ok && read.missing) return { text: "", settings: {}, mode: 0o600 };
  try {
    if (!read.ok) throw new Error(read.message);
    const text = new TextDecoder().decode(read.bytes);
    const settings = JSON.parse(text.trim() || "{}");
    if (settings?.constructor !== Object) throw new Error("it is not a JSON object");
    return { text, settings, mode: (Deno.statSync(file).mode ?? 0o600) & 0o777 };
  } catch (error) {
    throw invalid(`cannot read ${file}: ${messageOf(error)}`, {
      hint: "It was left as it is. Fix it, then try again",
    });
  }
}
