import type { ComponentChildren } from "preact";
import { href, usePath } from "../../shell/router.ts";
import { Page, Tabs } from "../../ui/layout/page.tsx";

const TABS = {
  "/settings": "Settings",
  "/settings/projects": "Projects",
  "/settings/daemon": "Daemon",
  "/settings/doctor": "Doctor",
};

interface FrameProps {
  title: string;
  lead: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A page about the installation, with the way to the others. */
export function Frame({ children, ...head }: FrameProps) {
  const here = `${usePath()}/`;
  const current = Object.keys(TABS).findLast((path) => here.startsWith(`${path}/`));
  const tabs = Object.entries(TABS)
    .map(([path, label]) => ({ href: href(path), label, current: path === current }));
  return (
    <Page width="narrow" {...head}>
      <Tabs label="The installation" tabs={tabs} />
      {children}
    </Page>
  );
}
