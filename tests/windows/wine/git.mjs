// Runs Linux's git for git.c, and translates the paths each way.
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";

const here = import.meta.dirname;
const drive = here.replace(/\/bridge$/, "");
const at = `${here}/${process.argv[2]}`;

const toUnix = (text) =>
  text.replace(
    /^([\w.-]+=)?C:([\\/].*)$/is,
    (_, key = "", path) => key + drive + path.replaceAll("\\", "/"),
  );
// Git for Windows prints C:/a/b.
const toWindows = (bytes) =>
  Buffer.from(bytes.toString("latin1").replaceAll(drive, "C:"), "latin1");

const [cwd, ...rest] = fs.readFileSync(`${at}.call`, "utf16le").split("\0").slice(0, -1).map(
  toUnix,
);
const cut = rest.indexOf("--");
const variables = Object.fromEntries(rest.slice(0, cut).map((text) => text.split(/=(.*)/s, 2)));
const { stdout, stderr, status } = spawnSync("git", rest.slice(cut + 1), {
  cwd,
  input: fs.readFileSync(`${at}.in`),
  maxBuffer: 1e9,
  env: { PATH: "/usr/bin:/bin", LC_ALL: "C", HOME: here, ...variables },
});
fs.writeFileSync(`${at}.out`, toWindows(stdout));
fs.writeFileSync(`${at}.err`, toWindows(stderr));
process.exit(status ?? 128);
