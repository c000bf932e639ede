import { describe, test } from 'vitest';
import { migratedDatabaseUrl } from '../support/database.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { exportedSites, savedExports, savedSets } from './saved.ts';

describe.for(savedSets())('the exports of %s', (set) => {
  test.for([
    ['sites.jsonl', 'url, source'],
    ['sites.csv', 'url, source'],
    ['sites.opml', 'url'],
    ['.', 'url, score, views'],
  ])('importing %s restores %s', async ([path, fields], { expect, onTestFinished }) => {
    const homescroll = createHomescroll({ DATABASE_URL: await migratedDatabaseUrl() });
    onTestFinished(homescroll.dispose);
    for (const [name, text] of Object.entries(savedExports(set))) homescroll.write(name, [text]);
    expect(await homescroll.run(['import', path])).toMatchObject({ code: 0, stderr: '' });

    const imported = await homescroll.query(`select ${fields} from sites order by id`);
    expect(imported).not.toEqual([]);
    expect(exportedSites(set)).toMatchObject(imported);
  });
});
