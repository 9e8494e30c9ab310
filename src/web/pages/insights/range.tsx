import { RANGES } from "../../../display/stats.ts";
import { useSearchParam } from "../../shell/router.ts";
import { Segmented } from "../../ui/controls/button.tsx";
import { useChoice } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";

/** A recent period or, once either is set, the dates. All of it is kept in the address. */
export function useRange() {
  const recent = useChoice("since", RANGES, "30d");
  const [from, setFrom] = useSearchParam("from");
  const [to, setTo] = useSearchParam("to");
  const since = from || (to ? "all" : recent.value);
  return { since, until: to || undefined, recent, from, setFrom, to, setTo };
}

export function RangeFields() {
  const { recent, from, setFrom, to, setTo } = useRange();
  function choose(range: keyof typeof RANGES) {
    setFrom("");
    setTo("");
    recent.onChange(range);
  }
  return (
    <>
      <Segmented
        label="Period"
        options={RANGES}
        value={from || to ? undefined : recent.value}
        onChange={choose}
      />
      <div class="row insights-dates">
        <TextField type="date" label="From" value={from} onChange={setFrom} />
        <TextField type="date" label="To" value={to} onChange={setTo} />
      </div>
    </>
  );
}
