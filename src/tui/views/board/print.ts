import type { Client } from "../../../client/client.ts";
import type { Text } from "../../../display/text.ts";
import { fetchSettings } from "../../core/settings.ts";
import { drawBoard } from "./draw.ts";
import { arrange, askingChats } from "./rows.ts";
import { TaskSet } from "./tasks.ts";

const NONE = new Set<never>();
const WIDTH = 160;

/** The whole board, once, for output that is no terminal. */
export async function boardLines(client: Client): Promise<Text[]> {
  const tasks = new TaskSet(client, false);
  const [{ keys, groupBy }, info, chats] = await Promise.all([
    fetchSettings(client),
    client.call("info"),
    askingChats(client),
    tasks.update(),
  ]);
  await tasks.complete();
  const how = { archived: false, filter: "", groupBy, folded: NONE, unfolded: NONE };
  const rows = arrange(tasks.byId.values(), chats, how);
  const frame = { width: WIDTH, height: Infinity, now: Date.now(), keys };
  return drawBoard({ ...how, info, rows, cursor: -1, marks: NONE, printed: true }, frame);
}
