import { useEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.tsx";

export interface MenuItem {
  label: string;
  disabled?: boolean;
  onClick(): void;
}

/** Buttons that are needed less often, behind one. */
export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => {
    menu.current!.open = false;
    menu.current!.querySelector("summary")!.focus();
  };
  useEffect(() => {
    const life = new AbortController();
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(type, ({ target }) => {
        if (menu.current && !menu.current.contains(target as Node)) menu.current.open = false;
      }, life);
    }
    return () => life.abort();
  }, []);
  return (
    <details ref={menu} class="menu" onKeyDown={({ key }) => key === "Escape" && close()}>
      <summary class="button square" aria-label={label} title={label}>
        <Icon name="more" />
      </summary>
      <div class="menu-items">
        {items.map(({ label, disabled, onClick }) => (
          <button
            key={label}
            type="button"
            disabled={disabled}
            onClick={() => (close(), onClick())}
          >
            {label}
          </button>
        ))}
      </div>
    </details>
  );
}
