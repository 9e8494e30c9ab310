import type { Ui } from "../core/view.ts";

/** Asks for a cost cap in dollars. Undefined if it is left empty. */
export async function askForCap(ui: Ui, cap?: number | null): Promise<number | undefined> {
  const check = (text: string) =>
    /^\s*\$?\d*(\.\d+)?\s*$/.test(text) ? undefined : "Give dollars, such as 2.50";
  const text = await ui.ask.text({
    label: "Cost cap",
    field: "max_task_cost_usd",
    initial: cap ? String(cap) : "",
    check,
  });
  return Number(text.replace("$", "")) || undefined;
}
