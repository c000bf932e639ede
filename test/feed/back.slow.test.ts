import { describe, expect, test } from 'vitest';
import { DESKTOP, numbered, useFeed } from './reader.ts';

const feed = useFeed();

/** Does not wait, as the browser tells of no navigation when it moves among the entries of a frame that has gone. */
const press = ({ page }, by: number) => page.evaluate((by) => void setTimeout(() => history.go(by)), by);
const index = ({ page }) => page.evaluate(() => history.state.index);
const isAt = ({ page }, path: string) => expect.poll(() => page.url().replace(feed.url, '')).toBe(path);
const hasLeft = (reader) => isAt(reader, 'about:blank');

/** Expects the frame, the bar and the address to agree. */
async function isOn(reader, title: string) {
  await reader.sees(title);
  await reader.page.locator('header').getByText(title, { exact: true }).waitFor();
  const [{ id }] = await feed.query('select id from sites where title = $1', [title]);
  await isAt(reader, `/s/${id}`);
}

async function goes(reader, by: number, title: string) {
  await press(reader, by);
  await isOn(reader, title);
}

async function walk(reader, count: number) {
  const seen = [await reader.title()];
  while (seen.length < count) seen.push(await reader.move());
  return seen;
}

describe('between sites', () => {
  test('Back and Forward retrace the way, also after a reload, and Back from the first site leaves', async () => {
    await feed.add(...numbered(8));
    const reader = await feed.open();
    const seen = await walk(reader, 4);
    await goes(reader, -1, seen[2]);
    await reader.button('Upvote').click();
    await expect.poll(() => feed.query('select title from sites where score = 1')).toEqual([{ title: seen[2] }]);
    await goes(reader, -1, seen[1]);
    await reader.page.reload();
    await goes(reader, 1, seen[2]);
    await reader.reads('Score 1');
    await goes(reader, -2, seen[0]);
    await reader.page.reload();
    expect(await walk(reader, 4)).toEqual(seen);
    await goes(reader, -3, seen[0]);
    await press(reader, -1);
    await hasLeft(reader);
    await reader.page.goForward();
    await goes(reader, 1, seen[1]);
  });

  test('a step just after a reload is not undone when the server answers', async () => {
    await feed.add(...numbered(3));
    const reader = await feed.open();
    const seen = await walk(reader, 2);
    const { promise: isReleased, resolve: release } = Promise.withResolvers();
    await reader.page.route(/\/api\/sites\/\d+$/, (route) => isReleased.then(() => route.continue()));
    await reader.page.reload();
    await goes(reader, -1, seen[0]);
    const refilled = reader.page.waitForResponse(/\/api\/random/);
    release();
    await refilled;
    expect(await reader.page.title()).toBe(`${seen[0]} · homescroll`);
  });

  test('they cross streams, a change of filters and the end of the feed, and pass over a reported site', async () => {
    const [id] = await feed.add(
      { name: 'first', kind: 'blog', feed_url: feed.web.url('first', '/feed.xml') },
      { name: 'second', kind: 'portfolio' },
    );
    await feed.post(id, 'older', 30);
    await feed.post(id, 'newer');
    const reader = await feed.open(`/s/${id}`);
    await reader.sees('first');
    await reader.move(() => reader.page.keyboard.press('2'));
    expect(await reader.move()).toBe('older');
    await reader.page.keyboard.press('ArrowRight');
    await reader.reads('You are up to date');
    await press(reader, -1);
    await reader.sees('older');
    await press(reader, 1);
    await reader.reads('You are up to date');
    await press(reader, -2);
    await reader.sees('newer');
    await reader.page.reload();
    await reader.sees('newer');
    await goes(reader, -1, 'first');

    await reader.page.keyboard.press('f');
    await reader.dialog.getByText(/^portfolio/i).click();
    await reader.button('Show sites').click();
    await isOn(reader, 'second');
    await goes(reader, -1, 'first');
    expect(await reader.dialog.count()).toBe(0);
    await goes(reader, 1, 'second');

    await reader.page.keyboard.press('r');
    await reader.dialog.getByText('Spam').click();
    await reader.button('Send report').click();
    await reader.reads('Reported.');
    await goes(reader, -1, 'first');
  });

  test.each([
    ['throws', true],
    ['ignores', false],
  ])('the address catches up with a browser that %s at too many entries', async (_, throws) => {
    await feed.add(...numbered(4));
    const reader = await feed.open('/', DESKTOP, (page) => page.clock.install());
    const first = await reader.title();
    await reader.page.evaluate((throws) => {
      history.pushState = history.replaceState = () => {
        if (throws) throw new DOMException('Too many calls', 'SecurityError');
      };
    }, throws);
    const last = (await walk(reader, 3)).at(-1);
    await reader.page.evaluate(() => delete history.pushState && delete history.replaceState);
    await reader.page.clock.fastForward(1000);
    await isOn(reader, last);
    await goes(reader, -1, first);
  });
});

describe('panels', () => {
  test('Back closes one, Forward opens it again, and closing it leaves no entry', async () => {
    await feed.add(...numbered(3));
    const reader = await feed.open();
    const [first, second] = await walk(reader, 2);
    await reader.choose('Saved sites');
    await isAt(reader, '/saved');
    await goes(reader, -1, second);
    await reader.dialog.waitFor({ state: 'detached' });
    await press(reader, 1);
    await reader.reads('Nothing saved yet');
    await reader.button('Close').click();
    await isOn(reader, second);

    const before = await index(reader);
    await reader.page.keyboard.press('?');
    await reader.page.keyboard.press('Escape');
    await expect.poll(() => index(reader)).toBe(before);
    await goes(reader, -1, first);
  });

  test('Back from a result returns to the list as it was left, also after a reload', async () => {
    await feed.add(...numbered(45).map((site, n) => ({ ...site, score: 50 - n })));
    const reader = await feed.open();
    const first = await reader.title();
    await reader.choose('Leaderboard');
    await reader.button('Show more').click();
    const link = reader.dialog.getByRole('link', { name: 'site30' });
    await link.scrollIntoViewIfNeeded();
    const box = await link.boundingBox();

    for (const isReloaded of [false, true]) {
      await link.click();
      await isOn(reader, 'site30');
      if (isReloaded) await reader.page.reload();
      await press(reader, -1);
      await expect.poll(() => link.evaluate((it) => it === document.activeElement)).toBe(true);
      expect([await link.boundingBox(), await reader.dialog.getByRole('listitem').count()]).toEqual([box, 40]);
    }
    await goes(reader, -1, first);
  });

  test('each search comes back with its own words', async () => {
    await feed.run(['import', '-'], `${feed.web.url('moss')}\n${feed.web.url('fern')}`);
    const reader = await feed.open();
    await reader.title();
    for (const word of ['moss', 'fern']) {
      await reader.page.keyboard.press('/');
      await reader.dialog.getByRole('searchbox').fill(word);
      await reader.dialog.getByRole('link', { name: word }).click();
      await reader.dialog.waitFor({ state: 'detached' });
    }
    for (const [by, word] of [
      [-1, 'fern'],
      [-2, 'moss'],
    ]) {
      await press(reader, by);
      await isAt(reader, `/search?q=${word}`);
      await reader.dialog.getByRole('link', { name: word }).waitFor();
      expect(await reader.dialog.getByRole('searchbox').inputValue()).toBe(word);
    }
  });

  test('one that was opened by its address closes without leaving', async () => {
    await feed.add(...numbered(1));
    const reader = await feed.open('/top');
    await reader.sees('site0');
    await reader.button('Close').click();
    await isOn(reader, 'site0');
    await press(reader, -1);
    await hasLeft(reader);
  });
});

describe('entries that frames add', () => {
  const LINK = `<a href="" onclick="this.search = Number(location.search.slice(1)) + 1">deeper</a>
    <p id="depth"></p><script>depth.textContent = 'depth ' + Number(location.search.slice(1))</script>`;

  async function addSites() {
    const ids = await feed.add(...numbered(6).map((site) => ({ ...site, body: LINK })));
    for (const [address, serve] of [...feed.web.routes])
      for (const depth of [1, 2]) feed.web.routes.set(`${address}?${depth}`, serve);
    return ids;
  }

  async function followLinks(reader) {
    for (const depth of [1, 2]) {
      await reader.site.getByText('deeper').click();
      await reader.site.getByText(`depth ${depth}`).waitFor();
    }
  }

  /** Presses beside two entries of a frame. The feed may walk them on a timer, which here waits for each step. */
  async function crosses(reader, by: number) {
    const { page } = reader;
    const session = await page.context().newCDPSession(page);
    const position = async () => (await session.send('Page.getNavigationHistory')).currentIndex;
    const start = await position();
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 600_000);
    const hasGone = (steps) => expect.poll(async () => by * ((await position()) - start)).toBeGreaterThanOrEqual(steps);
    await page.evaluate((by) => history.go(by), by);
    for (const steps of [2, 3]) {
      await hasGone(steps);
      await page.clock.runFor(500);
    }
    await hasGone(4);
    await page.clock.resume();
  }

  const next = (reader) => reader.move(() => reader.button('Next').click());

  test.each([
    ['short', 0],
    ['full', 50],
  ])('in a %s history, Back goes through the pages of a site, and over them once it is left', async (_, earlier) => {
    await addSites();
    const reader = await feed.open('/', DESKTOP, async (page) => {
      await page.evaluate((count) => Array.from({ length: count }, (_, n) => history.pushState(n, '')), earlier);
      await page.clock.install();
    });
    const [first, second] = await walk(reader, 2);
    await followLinks(reader);
    await press(reader, -1);
    await reader.site.getByText('depth 1').waitFor();
    await reader.site.getByText('deeper').click();
    await reader.site.getByText('depth 2').waitFor();
    const third = await next(reader);
    await next(reader);

    await goes(reader, -1, third);
    await goes(reader, -1, second);
    await crosses(reader, -1);
    await isOn(reader, first);
    await crosses(reader, 1);
    await isOn(reader, second);
    await goes(reader, 1, third);
  });

  test('a panel leaves the way back through a site as it was', async () => {
    await addSites();
    const reader = await feed.open();
    await followLinks(reader);
    await reader.button('Menu').click();
    await press(reader, -1);
    await reader.dialog.waitFor({ state: 'detached' });
    await press(reader, -1);
    await reader.site.getByText('depth 1').waitFor();
  });

  test.each([
    ['a reload', (reader) => reader.page.reload()],
    ['a return to its home', (reader) => reader.button(/Back to this site/).click()],
  ])('the pages of a site take no presses after %s', async (_, act) => {
    await addSites();
    const reader = await feed.open();
    const [first] = await walk(reader, 2);
    const before = await index(reader);
    await followLinks(reader);
    await act(reader);
    await expect.poll(() => index(reader)).toBe(before + 1);
    await goes(reader, -1, first);
  });

  test('nor do those that a preloaded site adds', async () => {
    const body = `<script>onmessage = () => { history.pushState(1, '', '#a'); history.pushState(2, '', '#b') }</script>`;
    await feed.add(...numbered(4).map((site) => ({ ...site, body })));
    const reader = await feed.open();
    const [first] = await walk(reader, 2);
    const before = await reader.page.evaluate(() => history.state.position);
    const preload = reader.page.locator(`iframe[title^=site]:not([data-shown], [title=${first}])`).contentFrame();
    await preload.locator('script').evaluate(() => window.onmessage());
    await expect.poll(() => reader.page.evaluate(() => history.state.position)).toBeGreaterThan(before + 2);
    await goes(reader, -1, first);
  });
});
