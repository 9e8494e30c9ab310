import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { size } from "../../../display/format.ts";
import type { Text } from "../../../display/text.ts";
import { follow, readWhole, type Transcript } from "../../api/transcript.ts";
import { Button } from "../controls/button.tsx";
import { Icon } from "../controls/icon.tsx";
import { Failure, Loading } from "../feedback/states.tsx";
import { toastError } from "../feedback/toast.tsx";
import { styled } from "./styled.tsx";
import { Tail, WINDOWS } from "./tail.ts";
import { download } from "../controls/download.ts";

interface OutputProps {
  /** Give the component a `key` that changes with this. */
  transcript: Transcript;
  /** It is still being written. */
  live: boolean;
  /** What a download of it is called, without the extension. */
  name: string;
}

/** A transcript, which follows its end unless the reader has scrolled away from there. */
export function Output({ transcript, live, name }: OutputProps) {
  const [depth, setDepth] = useState<0 | 1>(0);
  const tail = useMemo(() => new Tail(WINDOWS[depth]), [depth]);
  const { loaded, error } = useFollowing(transcript, tail);
  const view = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current) view.current?.scrollTo(0, view.current.scrollHeight);
  }, [tail.lines, loaded]);
  const lines = useMemo(
    () => tail.lines.map((text, index) => <Line key={tail.first + index} text={text} />),
    [tail.lines],
  );

  if (error) {
    return (
      <div class="panel-body">
        <Failure error={error} />
      </div>
    );
  }
  if (!loaded) return <Loading />;
  return (
    <>
      {tail.isCut && (
        <div class="row output-cut small muted">
          <span class="grow">This is the end of {size(tail.bytes)} of output.</span>
          {depth === 0 && <Button kind="quiet" onClick={() => setDepth(1)}>Show more</Button>}
          <Button
            kind="quiet"
            onClick={() => download(readWhole(transcript), `${name}.jsonl`).catch(toastError)}
          >
            <Icon name="download" />Download all
          </Button>
        </div>
      )}
      <div
        ref={view}
        class="output"
        role="log"
        aria-live="off"
        aria-label="Output"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          atEnd.current = scrollHeight - scrollTop - clientHeight < 24}
      >
        {lines}
        {live && (
          <div class="muted">
            <Icon name="spinner" />
          </div>
        )}
        {!live && lines.length === 0 && <div class="muted">It printed nothing.</div>}
      </div>
    </>
  );
}

function Line({ text }: { text: Text }) {
  return useMemo(() => <div>{styled(text)}</div>, [text]);
}

function useFollowing(transcript: Transcript, tail: Tail): { loaded: boolean; error?: unknown } {
  const [state, setState] = useState<{ tail?: Tail; error?: unknown }>({});
  useEffect(() => {
    const life = new AbortController();
    follow(transcript, tail.window.bytes, life.signal, (lines) => {
      tail.add(lines);
      setState({ tail });
    }).catch((error) => setState({ error }));
    return () => life.abort();
  }, [tail]);
  return { loaded: state.tail === tail, error: state.error };
}
