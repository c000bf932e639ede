import { expect, test } from 'vitest';
import { extractLinks } from '../../activities/candidates/extract-links.ts';
import bios from '../cases/bios.json' with { type: 'json' };

test.each(bios)('bio: $name', ({ text, urls }) => {
  expect(extractLinks(text)).toEqual(urls);
});
