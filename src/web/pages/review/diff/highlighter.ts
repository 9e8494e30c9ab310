import { useEffect } from "preact/hooks";
import { Cell, useCell } from "../../../api/cell.ts";
import type * as Languages from "./languages.ts";

/** `languages.ts`, bundled apart: it would be a quarter of the script, and only a diff needs it. */
const GRAMMARS = "/ui/grammars.js";

const loaded = new Cell<typeof Languages.highlighter | undefined>(undefined);

/** Undefined until it has arrived. Without it, a diff only lacks its colours. */
export function useHighlighter() {
  useEffect(() => {
    import(GRAMMARS).then(
      (module: typeof Languages) => loaded.value = module.highlighter,
      () => {},
    );
  }, []);
  return useCell(loaded);
}
