import type { ReactNode } from 'react';
import { closePanel, type Panel, type Stop, useCurrent, useFeed } from '../feed/store.ts';
import { Sheet } from '../ui/sheet.tsx';
import { About } from './about.tsx';
import { Filters } from './filters.tsx';
import { Help } from './help.tsx';
import { Leaderboard, Saved, Similar } from './lists.tsx';
import { Menu } from './menu.tsx';
import { Report } from './report.tsx';
import { Search } from './search.tsx';
import { Submit } from './submit.tsx';

const PANELS: Record<Panel, { title: string; isTall?: boolean; body(site?: Stop): ReactNode }> = {
  about: { title: 'About this site', body: (site) => site && <About site={site} /> },
  filters: { title: 'Filters', body: () => <Filters /> },
  help: { title: 'Finding your way', body: () => <Help /> },
  menu: { title: 'homescroll', body: (site) => <Menu site={site} /> },
  report: { title: 'Report this site', body: (site) => site && <Report site={site} /> },
  saved: { title: 'Saved sites', isTall: true, body: () => <Saved /> },
  search: { title: 'Search', isTall: true, body: () => <Search /> },
  similar: { title: 'More like this', isTall: true, body: (site) => site && <Similar site={site} /> },
  submit: { title: 'Submit a site', body: () => <Submit /> },
  top: { title: 'Leaderboard', isTall: true, body: () => <Leaderboard /> },
};

export function Panels(): ReactNode {
  const panel = useFeed((feed) => feed.panel);
  const site = useCurrent();
  if (!panel) return null;
  const { title, isTall, body } = PANELS[panel];
  return (
    <Sheet key={panel} title={title} isTall={isTall} onClose={closePanel}>
      {body(site)}
    </Sheet>
  );
}
