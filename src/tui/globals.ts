import { paint, type Text } from "../display/text.ts";
import type { App } from "./core/app.ts";
import { type Bound, DIGITS, offered } from "./core/commands.ts";
import type { Command } from "./core/view.ts";
import { columns } from "./layout/columns.ts";
import { widthOf } from "./layout/fit.ts";
import { closeFrom, goTo, quit } from "./navigation.ts";
import { openPalette } from "./palette.ts";
import { taskShortcuts } from "./views/everywhere.ts";
import { SCREENS } from "./views/registry.ts";

/** What can be done from every view. */
export function globals(app: App): Command[] {
  const { views } = app;
  // Nothing leads past the first run's warning.
  if (views.length === 0) return [];
  const palette = () => openPalette(app);
  const help = () => app.print(helpLines(app.commands(), app.frame().width));
  return offered(
    views.length > 1 &&
      { key: "esc", label: "Back", hint: "back", run: () => closeFrom(app, views.length - 1) },
    ...taskShortcuts(app, views),
    ...SCREENS.map((screen, index) => ({
      key: DIGITS[index],
      label: `Go to ${screen.name}`,
      run: () => goTo(app, screen),
    })),
    { key: "refresh", label: "Refresh", run: () => app.reload() },
    { key: "mouse", label: "Switch the mouse wheel", run: () => toggleMouse(app) },
    { key: "ctrl+z", label: "Suspend", run: () => app.suspend() },
    {
      key: "quit",
      label: "Quit; tasks go on",
      hint: views.length === 1 ? "quit" : undefined,
      run: () => quit(app),
    },
    { key: "palette_alt", label: "Commands", hidden: true, run: palette },
    { key: "help_alt", label: "Keys", hidden: true, run: help },
    { key: "palette", label: "Search every command", hint: "more", run: palette },
    { key: "help", label: "Show the keys", hint: "keys", run: help },
  );
}

function toggleMouse(app: App): void {
  const isOurs = app.session.toggleMouse();
  app.say(isOurs ? "The wheel moves the cursor" : "The mouse wheel scrolls the terminal again");
}

/** In the scrollback, where it stays in sight while the keys are tried. */
function helpLines(commands: Bound[], width: number): Text[] {
  const entries: Text[][] = [
    [paint.cyan("↑↓ j k"), "Move; also pgup, home…"],
    ...commands.filter(({ hidden, pressed }) => !hidden && pressed)
      .map(({ pressed, label }) => [paint.cyan(pressed), label]),
  ];
  const widest = Math.max(...entries.map(([, label]) => widthOf(label))) + 10;
  const across = Math.max(1, Math.floor((width + 2) / widest));
  const down = Math.ceil(entries.length / across);
  const rows = Array.from(
    { length: down },
    (_, row) => entries.filter((_, index) => index % down === row).flat(),
  );
  const specs = Array.from({ length: across }, () => [{ side: "right" as const }, {}]).flat();
  return ["", paint.bold("Keys"), ...columns(specs, rows, width)];
}
