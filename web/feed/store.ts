import { create } from 'zustand';
import type { EmptyReason, Features, FeedSite } from '../../api/types.ts';
import type { ApiError } from '../request.ts';
import type { Verdict } from '../stage/probe.ts';
import { currentOf, type Trail } from './trail.ts';

/** A site on the reader's trail. */
export interface Stop extends FeedSite {
  verdict?: Verdict;
}

/** The panels that have an address of their own. */
export const PAGES = ['search', 'saved', 'top', 'submit'] as const;
export type Panel = (typeof PAGES)[number] | 'about' | 'filters' | 'help' | 'menu' | 'report' | 'similar';

interface Feed {
  trail: Trail<Stop>;
  /** Why the last refill brought nothing. */
  shortfall?: EmptyReason | ApiError;
  panel?: Panel;
  features?: Features;
  /** Set while the frame is away from the page it opened with. */
  returnHome?: () => void;
}

export const useFeed = create<Feed>(() => ({ trail: { items: [], cursor: 0 } }));

export const useCurrent = (): Stop | undefined => useFeed(({ trail }) => currentOf(trail));
export const getCurrent = (): Stop | undefined => currentOf(useFeed.getState().trail);

export const openPanel = (panel: Panel): void => useFeed.setState({ panel });
export const closePanel = (): void => useFeed.setState({ panel: undefined });

export function changeTrail(change: (trail: Trail<Stop>) => Trail<Stop>): void {
  useFeed.setState(({ trail }) => ({ trail: change(trail) }));
}

export function amend(id: number, change: Partial<Stop>): void {
  changeTrail(({ items, cursor }) => ({
    items: items.map((it) => (it.id === id ? { ...it, ...change } : it)),
    cursor,
  }));
}
