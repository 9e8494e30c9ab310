import { useEffect } from "preact/hooks";
import { Cell } from "../api/cell.ts";
import { onNotice } from "../api/live.ts";
import { api } from "../api/session.ts";
import { toast } from "../ui/feedback/toast.tsx";
import { type News, newsOf } from "./news.ts";
import { href, navigate } from "./router.ts";

const KEY = "vincent.notify";

export const canNotify = "Notification" in globalThis;

export const notifying = new Cell(isWanted());

export async function toggleNotifications(): Promise<void> {
  const wanted = !notifying.value;
  if (wanted && await Notification.requestPermission() !== "granted") {
    return toast("Notifications are blocked. Allow them in the browser's site settings.", "bad");
  }
  localStorage.setItem(KEY, String(wanted));
  notifying.value = wanted;
  toast(
    wanted
      ? "You will be told when something needs you, or a task is done"
      : "Notifications are off",
  );
}

export function useNotifications(): void {
  useEffect(() =>
    onNotice((notice) => {
      if (notice.kind !== "event" || !isWanted() || document.hasFocus()) return;
      const news = newsOf(notice.event);
      if (news) notify(notice.event.id, news).catch(() => {/* The page still shows it. */});
    }), []);
}

function isWanted(): boolean {
  return canNotify && Notification.permission === "granted" && localStorage.getItem(KEY) === "true";
}

async function notify(eventId: number, { label, of, id }: News): Promise<void> {
  const subject = of === "task"
    ? await api.call("task_get", { id })
    : (await api.call("chat_get", { id })).chat;
  const isLane = "parent_task_id" in subject && subject.parent_task_id !== null;
  if (isLane && subject.state === "done") return;
  // Every tab hears the event; with one tag, they show one notification between them.
  const options = { body: subject.title, tag: `vincent-${eventId}` };
  new Notification(`${label}: ${of} ${id}`, options).onclick = () => {
    focus();
    navigate(href(`/${of}s/${id}`));
  };
}
