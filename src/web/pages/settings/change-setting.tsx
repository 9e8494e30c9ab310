import { useState } from "preact/hooks";
import type { SettingRow } from "../../../contract/settings.ts";
import { entryHint, oneLineValue, savedWords } from "../../../display/settings.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { type BoundText, useDraft } from "../../ui/controls/draft.ts";
import { Check, Select, TextField } from "../../ui/controls/fields.tsx";
import { isRefusal } from "../../ui/feedback/explain.ts";
import { toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { Facts } from "../../ui/layout/page.tsx";

/** Replaces only the value that it has shown: at first that of `row`, and after a refusal the new. */
export function ChangeSetting({ row, onClose }: { row: SettingRow; onClose(): void }) {
  const { key, secret } = row;
  const [seen, setSeen] = useState(row);
  const draft = useDraft(`setting.${key}`, { text: row.text });
  // A draft is written to the browser's storage, where no secret belongs.
  const [unkept, setUnkept] = useState(row.text);
  const field = secret
    ? { name: "text", edited: unkept !== row.text, value: unkept, onChange: setUnkept }
    : draft.text("text");
  const present = ({ settings }: { settings: SettingRow[] }) =>
    settings.find((each) => each.key === key) ?? seen;
  async function save() {
    try {
      const body = { text: field.value, version: seen.version };
      toast(savedWords(present(await api.call("setting_set", { key, body }))));
    } catch (error) {
      if (isRefusal(error, "stale_setting")) setSeen(present(await api.call("setting_list")));
      throw error;
    }
  }
  const fallback = row.default;
  return (
    <FormDialog title={key} submit="Save" draft={draft} onSubmit={save} onClose={onClose}>
      <p>{row.meaning}</p>
      <Facts
        rows={[
          ["Now", <code key="now">{oneLineValue(seen.text)}</code>],
          [
            "Default",
            fallback !== undefined && <code key="default">{oneLineValue(fallback)}</code>,
          ],
        ]}
      />
      <ValueField row={row} {...field} />
      {fallback !== undefined && fallback !== field.value && (
        <div>
          <Button onClick={() => field.onChange(fallback)}>Use the default</Button>
        </div>
      )}
    </FormDialog>
  );
}

type ValueProps = BoundText & { row: SettingRow };

function ValueField({ row, ...field }: ValueProps) {
  const { form, choices } = row;
  if (!choices) {
    const rows = form === "text" ? undefined : 5;
    return <TextField autofocus mono label="Value" rows={rows} hint={entryHint(row)} {...field} />;
  }
  if (form === "text") {
    const options = choices.map((choice) => [choice, choice] as const);
    return <Select autofocus label="Value" options={options} {...field} />;
  }
  const ticked = field.value.split("\n").filter(Boolean);
  const tick = (choice: string, on: boolean) =>
    field.onChange(
      (on ? [...ticked, choice] : ticked.filter((each) => each !== choice)).join("\n"),
    );
  return (
    <fieldset class="field">
      <legend>Value</legend>
      {choices.map((choice) => (
        <Check
          key={choice}
          label={choice}
          checked={ticked.includes(choice)}
          onChange={(on) => tick(choice, on)}
        />
      ))}
    </fieldset>
  );
}
