import { posixToolOutput } from "./system.ts";
import { systemTool } from "./windows.ts";

/** A TCP connection within this machine, by its two ports. */
export interface Connection {
  client: number;
  server: number;
}

/** Arguments: pids. Deno refuses to read /proc, so a child does. */
const LINUX_SOCKETS = `cat /proc/net/tcp /proc/net/tcp6
for pid; do echo "pid $pid"; ls -l "/proc/$pid/fd"; done`;

/** Those among `pids` that hold the client's end of the connection. */
export async function clientsOf(connection: Connection, pids: number[]): Promise<number[]> {
  if (pids.length === 0) return [];
  return (await holders(connection, pids)).filter((pid) => pids.includes(pid));
}

async function holders(connection: Connection, pids: number[]): Promise<number[]> {
  switch (Deno.build.os) {
    case "windows":
      return parseNetstat(await systemTool("netstat.exe", ["-ano"], true), connection);
    case "darwin": {
      const args = ["-nP", "-Fpn", "-a", "-p", pids.join(), `-iTCP:${connection.client}`];
      return parseLsof(await posixToolOutput("/usr/sbin/lsof", args), connection);
    }
    default: {
      const args = ["-c", LINUX_SOCKETS, "sh", ...pids.map(String)];
      return parseProc(await posixToolOutput("/bin/sh", args), connection);
    }
  }
}

function parseProc(text: string, { client, server }: Connection): number[] {
  const [table = "", ...listings] = text.split(/^pid /m);
  const portOf = (address = "") => parseInt(address.split(":")[1] ?? "", 16);
  const sockets = table.split("\n").map((row) => row.trim().split(/\s+/))
    .filter(([, local, remote]) => portOf(local) === client && portOf(remote) === server)
    .map((fields) => `socket:[${fields[9]}]`);
  return listings.filter((files) => sockets.some((socket) => files.includes(socket)))
    .map((files) => parseInt(files));
}

export function parseLsof(text: string, { client, server }: Connection): number[] {
  const end = new RegExp(`^n\\S+:${client}->\\S+:${server}$`, "m");
  return text.split(/^p/m).filter((files) => end.test(files)).map((files) => parseInt(files));
}

/** The name of the state is in the system's language. */
export function parseNetstat(text: string, { client, server }: Connection): number[] {
  const row = new RegExp(`^ *TCP +\\S+:${client} +\\S+:${server} .* (\\d+)\\r?$`, "gm");
  return [...text.matchAll(row)].map(([, pid]) => Number(pid));
}
