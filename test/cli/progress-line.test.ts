import { expect, test } from 'vitest';
import { progressLine } from '../../cli/output/progress.ts';

const progress = {
  ...{ candidates: 6000, pending: 3000, accepted: 1000, rejected: { 'no-such-host': 1200, 'not-found': 800 } },
  ...{ state: 'crawling', harvest: { done: true } },
};

test.each([
  [120, '  1,000 accepted, 2,000 rejected  (1,200 no-such-host, 800 not-found)'],
  [100, '  1,000 accepted, 2,000 rejected  (1,200 no-such-host)'],
  [80, '  1,000 accepted, 2,000 rejected'],
  [50, ''],
])('the bar cuts no number short in %i columns', (columns, end) => {
  expect(progressLine(progress, 150, columns)).toBe(`██████░░░░░░ 3,000/6,000  150/s  20s left${end}`);
});
