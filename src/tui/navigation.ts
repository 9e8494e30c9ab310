import type { App } from "./core/app.ts";
import { type Screen, SCREENS } from "./views/registry.ts";

/** Shows a screen anew over the board, which is the first view and is never closed. */
export async function goTo(app: App, screen: Screen): Promise<void> {
  closeFrom(app, 1);
  await (screen === SCREENS[0] ? app.reload() : app.open(new screen.View(app)));
}

/** Closes all but the first `depth` views. */
export function closeFrom(app: App, depth: number): void {
  for (const view of app.views.slice(depth).reverse()) {
    view.leaving?.();
    app.close(view);
  }
}

/** Drafts last only as long as the program. */
export async function quit(app: App): Promise<void> {
  for (const view of app.views) view.leaving?.();
  const { unsent } = app.drafts;
  if (unsent.length > 0) {
    await app.ask.confirm(`Quit, and lose the draft of ${unsent.join(" and ")}?`);
  }
  app.quit();
}
