import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { useCell } from "../api/cell.ts";
import { daemonIsDown, followEvents } from "../api/live.ts";
import { session } from "../api/session.ts";
import { Empty, Failure, Notice } from "../ui/feedback/states.tsx";
import { Toasts } from "../ui/feedback/toast.tsx";
import { Page } from "../ui/layout/page.tsx";
import { LiveTasksProvider } from "./live-tasks.tsx";
import { href, match, type Route, usePath } from "./router.ts";
import { SignedOut } from "./signed-out.tsx";
import { TopBar } from "./top-bar.tsx";

export function App({ routes }: { routes: Route[] }) {
  const current = useCell(session);
  return current.kind === "in"
    ? <Shell key={current.token} routes={routes} />
    : <SignedOut session={current} />;
}

function Shell({ routes }: { routes: Route[] }) {
  const path = usePath();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const life = new AbortController();
    followEvents(life.signal);
    return () => life.abort();
  }, []);
  // The link that was followed is gone, and the keyboard would start again from the top bar.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) {
      main.current?.focus({ preventScroll: true });
    }
  }, [path]);

  return (
    <LiveTasksProvider>
      <TopBar routes={routes} />
      <main ref={main} tabIndex={-1}>
        {useCell(daemonIsDown) && <DaemonDown />}
        <CurrentPage key={path} routes={routes} path={path} />
      </main>
      <Toasts />
    </LiveTasksProvider>
  );
}

function CurrentPage({ routes, path }: { routes: Route[]; path: string }) {
  const [error, retry] = useErrorBoundary((error) => console.error(error));
  const route = match(routes, path);
  if (error) {
    return (
      <Page title="Something broke">
        <Failure error={error} retry={retry} />
      </Page>
    );
  }
  if (route) return <route.page params={route.params} />;
  return (
    <Page title="No such page">
      <Empty title="There is no page at this address">
        <a class="button" href={href("/")}>Go to the board</a>
      </Empty>
    </Page>
  );
}

function DaemonDown() {
  return (
    <div class="daemon-down" role="alert">
      <Notice tone="bad" title="The daemon is not answering">
        <p>
          What you see may be out of date. This page keeps trying; if the daemon has stopped, run
          {" "}
          <code>vincent web</code> to start it and sign in again.
        </p>
      </Notice>
    </div>
  );
}
