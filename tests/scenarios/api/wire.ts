import { Buffer } from "node:buffer";

const encoder = new TextEncoder();

/** Sends a request that `fetch` would fix or refuse, and leaves the answer unread. */
export async function send({ url, token }, line, headers = {}, body = "") {
  const { hostname, port, host } = new URL(url);
  const connection = await Deno.connect({ hostname, port: Number(port) });
  const all = { host, authorization: `Bearer ${token}`, connection: "close", ...headers };
  const fields = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`).join("");
  const bytes = encoder.encode(`${line} HTTP/1.1\r\n${fields}\r\n${body}`);
  for (let sent = 0; sent < bytes.length;) sent += await connection.write(bytes.subarray(sent));
  return connection;
}

/** All that the server says until it hangs up. */
export async function readToEnd(connection) {
  return Buffer.concat(await Array.fromAsync(connection.readable)).toString();
}

/** `{status, code}` of a request whose whole body is sent before anything is read. */
export async function exchange(app, line, headers, body) {
  const text = await readToEnd(await send(app, line, headers, body));
  return { status: Number(text.split(" ")[1]), code: /"code":"(\w+)"/.exec(text)?.[1] };
}
