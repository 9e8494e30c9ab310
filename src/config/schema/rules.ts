import { SANDBOX_PATH } from "../../workflow/sandbox.ts";
import { HOUR_MS } from "../../base/duration.ts";
import type { Rule } from "./kinds.ts";

const ADDRESS = /^(?:\[([\da-f:.]+)\]|([^:[\]]+)):(\d{1,5})$/i;
const LOOPBACK_V4 = /^127(\.(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3}$/;

export const loopbackAddress: Rule<string> = (address) => {
  const [, v6, host = "", port] = ADDRESS.exec(address) ?? [];
  if (port === undefined) return `must be host:port, such as 127.0.0.1:0, not "${address}"`;
  if (Number(port) > 65535) return `must have a port from 0 to 65535, not ${port}`;
  const isLoopback = v6
    ? URL.parse(`http://[${v6}]`)?.hostname === "[::1]"
    : host.toLowerCase() === "localhost" || LOOPBACK_V4.test(host);
  if (isLoopback) return undefined;
  return `must be a loopback address (localhost, 127.0.0.1 or [::1]), not "${v6 ?? host}"`;
};

export const positive: Rule<number> = (ms) => ms > 0 ? undefined : "must be longer than 0";

export const notNegative: Rule<number> = (ms) => ms >= 0 ? undefined : "must not be negative";

export const offOrHourly: Rule<number> = (ms) =>
  ms === 0 || ms >= HOUR_MS ? undefined : "must be 0 (off) or at least 1h";

export const notBlank: Rule<string> = (text) => text.trim() ? undefined : "must not be blank";

export const namesProgram: Rule<string[]> = ([program]) =>
  program?.trim() ? undefined : "must start with the program to run, as in [my-agent, --flag]";

export const oneWord: Rule<string> = (text) =>
  /[ \t]/.test(text.trim()) ? `must be one program with no arguments, not "${text}"` : undefined;

export const emptyOrAbsolute: Rule<string> = (path) => {
  const absolute = Deno.build.os === "windows" ? /^([a-z]:[\\/]|\\\\)/i : /^\//;
  if (path === "" || absolute.test(path)) return undefined;
  return `must be an absolute path, start with ~/, or be empty for the default, not "${path}"`;
};

export const mount: Rule<string> = (text) =>
  /^\/[^:]*:\/[^:]*(:r[ow])?$/.test(text)
    ? undefined
    : `must be /host/path:/container/path, optionally with :ro or :rw, not "${text}"`;

export const sandboxPath: Rule<string> = (path) =>
  SANDBOX_PATH.pattern.test(path) ? undefined : `must ${SANDBOX_PATH.rule}, not "${path}"`;
