import { messageOf } from "../../../base/errors.ts";
import type { SettingRow } from "../../../contract/settings.ts";
import { entryHint, isChanged, oneLineValue, savedWords } from "../../../display/settings.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";
import { switchAll } from "../triggers/changes.ts";

/** The changed ones first. */
export async function settingRows(ui: Ui, signal: AbortSignal): Promise<SettingRow[]> {
  const { settings } = await ui.client.call("setting_list", { signal });
  return settings.sort((a, b) => Number(isChanged(b)) - Number(isChanged(a)));
}

export async function changeSetting(ui: Ui, row: SettingRow): Promise<void> {
  const text = await askValue(ui, row);
  if (text === row.text) return ui.say("Nothing changed");
  await (row.key === "triggers.enabled" ? switchAll(ui, text === "true") : save(ui, row, text));
}

async function askValue(ui: Ui, row: SettingRow): Promise<string> {
  const { key: label, form, text: initial } = row;
  const choices = row.choices?.map((value) => ({ value, label: value }));
  if (choices && form === "text") return await ui.ask.pick({ label, choices, initial });
  if (choices) {
    const ticked = initial.split("\n").filter(Boolean);
    return (await ui.ask.pickMany({ label, choices }, ticked)).join("\n");
  }
  if (form !== "text") {
    const how = `${entryHint(row)} alt+enter starts a line.`;
    return await ui.ask.text({ label: `${label}: ${how}`, field: "text", initial, long: true });
  }
  // It brings the YAML library, which the UI starts without.
  const { patchFor } = await import("../../../config/text.ts");
  const check = (text: string) => {
    try {
      patchFor(label, text.trim());
    } catch (error) {
      return messageOf(error);
    }
  };
  return await ui.ask.text({ label, field: "text", initial, check });
}

export async function resetSetting(ui: Ui, row: SettingRow): Promise<void> {
  const usual = row.default ?? "";
  await ui.ask.confirm(`Reset ${row.key}?`, `Its default is ${oneLineValue(usual)}.`);
  await save(ui, row, usual);
}

async function save(ui: Ui, { key, version }: SettingRow, text: string): Promise<void> {
  const { settings } = await ui.client.call("setting_set", { key, body: { text, version } });
  ui.say(succeeded(savedWords(settings.find((row) => row.key === key)!)));
}
