import { useLayoutEffect, useState } from "preact/hooks";
import type { Project } from "../../../contract/projects.ts";
import { href, navigate, useSearchParam } from "../../shell/router.ts";
import { useDraft } from "../../ui/controls/draft.ts";

export const LAST_PROJECT = "vincent.project";

/**
 * The choices that a link can make, which are held in the address. They come back with a restored
 * draft, unless the link names another project.
 */
export function useAddress(projects: Project[], isRestored: boolean) {
  const [askedProject] = useSearchParam("project");
  const [workflow] = useSearchParam("workflow");
  const [after] = useSearchParam("after");
  const wanted = askedProject || localStorage.getItem(LAST_PROJECT);
  const project = projects.find(({ id }) => String(id) === wanted) ?? projects[0]!;
  const now = { project: String(project.id), workflow, after };
  const set = (changes: Partial<typeof now>) =>
    navigate(href("/new", { ...now, ...changes }), { replace: true });
  const [linked] = useState(now);

  const last = useDraft("new-task.address", { project: "", workflow: "", after: "" });
  useLayoutEffect(() => {
    const { values } = last;
    if (!isRestored || (askedProject && askedProject !== values.project)) return;
    set({
      project: values.project,
      workflow: workflow || values.workflow,
      after: after || values.after,
    });
  }, []);
  useLayoutEffect(() => last.set(now), Object.values(now));
  return {
    project,
    workflow,
    after: after.match(/\d+/g)?.map(Number) ?? [],
    set,
    /** Drops the choices that came with the draft. */
    reset: () => set(linked),
    forget: last.forget,
  };
}
