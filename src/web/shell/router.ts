import type { ComponentType } from "preact";
import { Cell, useCell } from "../api/cell.ts";

const PATIENCE_MS = 3_000;

let returning = new AbortController();

/**
 * Goes to a height of the page that is being opened. The browser's own return to where one was
 * comes too soon, while that page is still loading and short; this waits until it has grown.
 */
function scrollWhenThere(top: number): void {
  returning.abort();
  scrollTo(0, top);
  if (top > 0) holdScroll(() => scrollTo(0, top));
}

/** Scrolls now, and again as the page changes in height, until the person takes over. */
export function holdScroll(scroll: () => void): void {
  returning.abort();
  scroll();
  const mine = returning = new AbortController();
  const stop = () => mine.abort();
  let [top, height] = [scrollY, document.body.scrollHeight];
  const observer = new ResizeObserver(() => {
    // Further than the change of height explains, as by the scroll bar or the browser's search.
    const explained = Math.abs(document.body.scrollHeight - height) + innerHeight;
    if (Math.abs(scrollY - top) > explained) return stop();
    scroll();
    [top, height] = [scrollY, document.body.scrollHeight];
  });
  observer.observe(document.body);
  mine.signal.onabort = () => observer.disconnect();
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, mine);
  setTimeout(stop, PATIENCE_MS);
}

export const BASE = "/ui";

export interface PageProps {
  /** What stood for each `:name` of the route's path. */
  params: Record<string, string>;
}

export interface Route {
  /** Such as `/tasks/:id`. */
  path: string;
  page: ComponentType<PageProps>;
  /** Its label in the navigation, where it also stands for the addresses below it. */
  nav?: string;
}

const address = new Cell(location.href);

type Search = Record<string, string | number | undefined | null>;

/** The `href` of a page. The router follows any plain link to one. */
export function href(path: string, search: Search = {}): string {
  const given = Object.entries(search).filter(([, value]) => value || value === 0);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `${BASE}${path}${query.size > 0 ? `?${query}` : ""}`;
}

export function navigate(to: string, { replace = false } = {}): void {
  const from = location.pathname;
  if (!replace) history.replaceState({ top: scrollY }, "");
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.value = location.href;
  if (location.pathname !== from) scrollWhenThere(0);
}

/** The present path, without the base. */
export function usePath(): string {
  return new URL(useCell(address)).pathname.slice(BASE.length).replace(/\/$/, "") || "/";
}

/** State that is kept in the address. The empty string stands for none. */
export function useSearchParam(name: string): [string, (value: string) => void] {
  const set = (value: string) => {
    const url = new URL(location.href);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    navigate(url.href, { replace: true });
  };
  return [new URL(useCell(address)).searchParams.get(name) ?? "", set];
}

export function match(routes: Route[], path: string): Route & PageProps | undefined {
  for (const route of routes) {
    const found = new RegExp(`^${route.path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`).exec(path);
    if (!found) continue;
    try {
      const params = Object.entries(found.groups ?? {})
        .map(([name, value]) => [name, decodeURIComponent(value)]);
      return { ...route, params: Object.fromEntries(params) };
    } catch {
      return undefined; // A stray `%` names no page.
    }
  }
}

addEventListener("popstate", ({ state }) => {
  const from = new URL(address.value).pathname;
  address.value = location.href;
  if (location.pathname !== from) scrollWhenThere(state?.top ?? 0);
});

addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !plain || event.defaultPrevented || link.target) return;
  if (!link.getAttribute("href")?.startsWith(`${BASE}/`)) return;
  event.preventDefault();
  navigate(link.href);
});
