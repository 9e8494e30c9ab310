import { useEffect } from "preact/hooks";
import { needsYou } from "../../display/task/attention.ts";
import { useCell } from "../api/cell.ts";
import { eventsOf, useQuery } from "../api/query.ts";
import { api } from "../api/session.ts";
import { pageTitle } from "../ui/layout/page.tsx";
import { useLiveTasks } from "./live-tasks.tsx";
import { useNotifications } from "./notifications.ts";

/**
 * How many things wait for a person, by the path of the section that lists them. Also tells of them
 * in the tab's title and, on request, on the desktop.
 */
export function useWaiting(): Record<string, number> {
  const tasks = useLiveTasks().data?.filter(needsYou).length ?? 0;
  const chats = useQuery(
    (signal) => api.call("chat_list", { query: { state: ["awaiting_input"] }, signal }),
    [],
    eventsOf("chat.", "project."),
  ).data?.chats.length ?? 0;
  useNotifications();
  const count = tasks + chats > 0 ? `(${tasks + chats}) ` : "";
  const title = `${count}${useCell(pageTitle)} · vincent`;
  useEffect(() => void (document.title = title), [title]);
  return { "/": tasks, "/chats": chats };
}
