import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

/** Buttons that move to a bar at the top of the window once their own place has scrolled away. */
export function Pinned({ title, children }: { title: string; children: ComponentChildren }) {
  const place = useRef<HTMLDivElement>(null);
  // The place keeps its size meanwhile, or the page would shift under the reader.
  const [room, setRoom] = useState<{ width: number; height: number }>();
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      const { top, width, height } = entries.at(-1)!.boundingClientRect;
      setRoom(top < 0 ? { width, height } : undefined);
    }, { threshold: [0, 1] });
    observer.observe(place.current!);
    return () => observer.disconnect();
  }, []);
  return (
    <div
      ref={place}
      class="pinned-place"
      style={room && { width: `${room.width}px`, height: `${room.height}px` }}
    >
      <div class={room ? "row pinned" : "row"}>
        {room && <strong class="truncate" aria-hidden="true">{title}</strong>}
        {children}
      </div>
    </div>
  );
}
