import { conflict, invalid, VincentError } from "../../../base/errors.ts";
import type { Output } from "../../../contract/operations.ts";
import type { TriggerRow } from "../../../contract/triggers.ts";
import { indented } from "../../../display/text.ts";
import { dangersOf } from "../../../display/trigger.ts";
import { isRefusal } from "../../actions/review.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";

type Key = Output<"trigger_schema">["top_level"][number];

async function topLevelKeys(ui: Ui): Promise<Key[]> {
  return (await ui.client.call("trigger_schema")).top_level;
}

/** Enabling it brings every dangerous value into force, so all are named. */
export async function switchOne(ui: Ui, { id, enabled }: TriggerRow): Promise<void> {
  const { version, definition } = await ui.client.call("trigger_get", { id });
  if (!enabled) {
    const dangers = dangersOf(await topLevelKeys(ui), {}, { ...definition, enabled: true });
    await ui.ask.confirm(`Enable ${id}?`, dangers.join("\n"));
  }
  await setKey(ui, id, version, "enabled", String(!enabled));
  const { armed } = await ui.client.call("trigger_get", { id });
  const idle = `, but all triggers are off. ${ui.settings.keys.scope} switches them on.`;
  ui.say(succeeded(enabled ? `Disabled ${id}` : [`Enabled ${id}`, !armed && idle]));
}

export async function switchAll(ui: Ui, enabled: boolean): Promise<void> {
  if (enabled) {
    const { triggers } = await ui.client.call("trigger_list");
    const ids = triggers.filter((row) => row.enabled).map(({ id }) => id).join(", ");
    const effect = ids ? `These will act with nobody watching: ${ids}` : "None is enabled yet.";
    await ui.ask.confirm("Switch triggers on?", effect);
  } else await ui.ask.confirm("Switch triggers off?", "None will start anything.");
  await ui.client.call("config_patch", { body: { triggers: { enabled } } });
  ui.say(succeeded(`Triggers are ${enabled ? "on" : "off"}`));
}

/** Changes one of the keys that take a word from a list. */
export async function changeConduct(ui: Ui, id: string): Promise<void> {
  const { version, definition } = await ui.client.call("trigger_get", { id });
  const keys = (await topLevelKeys(ui)).filter(({ values }) => values);
  const key = await ui.ask.pick({
    label: "Change",
    choices: keys.map((value) => ({ value, label: value.name, note: value.help })),
  });
  const value = await ui.ask.pick({
    label: key.name,
    choices: key.values!.map((value) => ({ value, label: value })),
    initial: String(definition?.[key.name] ?? key.default),
  });
  const [danger] = dangersOf(keys, definition ?? {}, { [key.name]: value });
  if (danger) await ui.ask.confirm(`Change ${id}?`, danger);
  await setKey(ui, id, version, key.name, value);
  ui.say(succeeded(`${id} has ${key.name}: ${value}`));
}

function setKey(ui: Ui, id: string, version: string, path: string, value: string) {
  const ops = [{ op: "set" as const, path, value }];
  return ui.client.call("trigger_patch", { id, body: { version, ops } });
}

/** The daemon acts on a trigger's file as soon as it is saved, so the editor gets a copy. */
export async function editTrigger(ui: Ui, id: string): Promise<void> {
  const { version, source: old } = await ui.client.call("trigger_get", { id });
  const source = await ui.ask.edit(old, `${id}.yaml`);
  if (source === old) return ui.say("Nothing changed");
  const hint = `Press ${ui.settings.keys.editor} to go on with your text.`;
  const write = (accept_dangers: boolean) =>
    ui.client.call("trigger_write", { id, body: { source, version, accept_dangers } });
  try {
    await write(false).catch(async (error) => {
      if (!isRefusal(error, "dangerous_values")) throw error;
      if (!await ui.ask.yesOrNo(`Save ${id}?`, error.message)) throw invalid("not saved");
      await write(true);
    });
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    if (error.code === "validation_failed") throw invalid(error.message, { hint });
    // The file has changed or gone, and a draft is kept only for the text that it began from.
    ui.print(["", ...indented(source, "")]);
    throw conflict(`not saved: ${error.message}`, { hint: "Your text is above." });
  }
  ui.say(succeeded(`Saved ${id}`));
}

export async function deleteTrigger(ui: Ui, { id, version }: TriggerRow): Promise<void> {
  await ui.ask.confirm(`Delete trigger ${id}?`, "Its file is deleted permanently. Its tasks stay.");
  await ui.client.call("trigger_delete", { id, query: { version } });
  ui.say(succeeded(`Deleted ${id}`));
}
