// Personal sites link to each other. This source follows the links of those that are in the index.
import { depth, names, wholeNumber } from '../settings.ts';
import { defineSource, type Method } from '../source.ts';
import { type LinkSettings, nextMove, type Walk } from './walk.ts';

// Crawls under different workflow ids may overlap. They share the queue, and each has its own walk and budget.
const OTHER_WALKS_KEPT = 4;

export const links = defineSource<LinkSettings>({
  name: 'links',
  summary: 'links and blogrolls of the sites in the index',
  reads: 'site',
  goesLast: true,
  settings: {
    depth: { ...depth, fallback: 5 },
    perDomain: wholeNumber(1, 1_000_000, 20),
    platforms: names('domains in lower case, such as blogs.example', /^((?:[a-z\d-]{1,63}\.)+[a-z\d-]{1,63})$/),
  },
  methods: (settings) => ({ walk: walkLinks(settings) }),
});

const walkLinks = (settings: LinkSettings): Method<Walk[]> => ({
  pauseMs: 0,
  async read(walks, tools) {
    const { crawlId } = tools;
    // There is no cursor in the first crawl, or after `fresh`.
    const start = { crawlId, sweptTo: 0, rereads: !walks, isFinal: false, pagesFetched: 0, taken: 0 };
    const walk = walks?.find((it) => it.crawlId === crawlId) ?? start;
    const move = await nextMove(walk, settings, tools);
    if (move === 'later') return move;
    const others = walks?.filter((it) => it !== walk).slice(0, OTHER_WALKS_KEPT) ?? [];
    return { ...move, cursor: move.last ? others : [{ ...walk, ...move.walk }, ...others] };
  },
});
