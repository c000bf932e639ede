import { expect, test } from 'vitest';
import { crawlToShow, progressLine } from '../../cli/output/progress.ts';

const progress = {
  ...{ candidates: 6000, pending: 3000, accepted: 1000, rejected: { 'no-such-host': 1200, 'not-found': 800 } },
  ...{ state: 'crawling', harvest: { done: true } },
};

test.each([
  [141, '  limited by CPU  1,000 accepted, 2,000 rejected  (1,200 no-such-host, 800 not-found)'],
  [120, '  limited by CPU  1,000 accepted, 2,000 rejected  (1,200 no-such-host)'],
  [100, '  limited by CPU  1,000 accepted, 2,000 rejected'],
  [80, '  limited by CPU'],
  [50, ''],
])('the bar cuts no number short in %i columns', (columns, end) => {
  expect(progressLine(progress, { share: 0.5, seconds: 20, limitedBy: 'CPU' }, 150, columns)).toBe(
    `██████░░░░░░ 50%  3,000/6,000  150/s  20s left${end}`,
  );
});

test('a crawl of unknown size has no bar and no percentage', () => {
  expect(progressLine({ ...progress, harvest: { done: false } }, { limitedBy: 'the harvest' }, 150, 80)).toBe(
    '3,000/6,000+  150/s  crawling  limited by the harvest',
  );
});

test('several crawls count down only when all have just retries left, and then to the first', () => {
  const waiting = (time) => ({ ...progress, state: 'waiting', retryAt: `2030-01-01T${time}:00.000Z` });
  const harvesting = { ...progress, harvest: { done: false } };
  expect(crawlToShow([waiting('10:00'), progress])).toBe(progress);
  expect(crawlToShow([waiting('10:00'), progress, harvesting])).toBe(harvesting);
  expect(crawlToShow([waiting('10:05'), waiting('10:01')])).toEqual(waiting('10:01'));
  expect(crawlToShow([])).toBeUndefined();
});
