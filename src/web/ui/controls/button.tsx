import type { ComponentChildren } from "preact";

export interface ButtonProps {
  kind?: "primary" | "danger" | "quiet";
  /** Without it, the button submits its form. */
  onClick?(): void;
  disabled?: boolean;
  title?: string;
  children: ComponentChildren;
}

export function Button({ kind, onClick, ...rest }: ButtonProps) {
  const type = onClick ? "button" : "submit";
  return <button type={type} class={`button ${kind ?? ""}`} onClick={onClick} {...rest} />;
}

interface SegmentedProps<Value extends string> {
  label: string;
  /** Each value with its text. */
  options: Record<Value, string>;
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
}

/** A choice among a few ways to show something. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>) {
  const { label, options, value, onChange } = props;
  return (
    <div class="segmented" role="group" aria-label={label}>
      {(Object.keys(options) as Value[]).map((each) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === value}
          onClick={() => onChange(each)}
        >
          {options[each]}
        </button>
      ))}
    </div>
  );
}

/** A link whose address came from someone else. Anything but a web address stays text. */
export function OutsideLink({ url, children }: { url?: string; children: ComponentChildren }) {
  if (!url || !/^https?:\/\//i.test(url)) return <>{children}</>;
  return <a href={url} target="_blank" rel="noopener noreferrer">{children}</a>;
}
