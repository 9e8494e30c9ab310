const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5";

/** Strokes on a grid of 16. */
const PATHS = {
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.2 3L13 4.5",
  chevron: "M6 3.5L10.5 8 6 12.5",
  bell: "M4 7a4 4 0 0 1 8 0c0 3 1.2 4.5 1.2 4.5H2.8S4 10 4 7M6.8 14h2.4",
  keyboard: "M1.5 4h13v8h-13zM4.5 6.8h0M7 6.8h0M9.3 6.8h0M11.6 6.8h0M5.5 9.5h5",
  branch: "M4.5 2v8.5a1.7 1.7 0 1 0 .01 0M11.5 6a1.7 1.7 0 1 0-.01 0c0 3-7 1.5-7 4.5",
  comment: "M2.5 3h11v8H8l-3 2.7V11H2.5z",
  pencil: "M2.5 13.5l.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6zM9.2 4.3l2.5 2.5",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  ring: RING,
  spinner: "M8 1.75A6.25 6.25 0 1 1 1.75 8",
  good: `${RING}M5.3 8.2l1.9 1.9 3.5-4`,
  bad: `${RING}M6 6l4 4M10 6l-4 4`,
  attention: `${RING}M8 4.8v3.7M8 11h0`,
  pause: `${RING}M6.5 6v4M9.5 6v4`,
  minus: `${RING}M5.5 8h5`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  pressed?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, pressed, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="button quiet square"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
