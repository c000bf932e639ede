// The element stack against htmlparser2's own, which it stands in for.
import * as fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { walk } from '../../activities/convert/walk.ts';

const NAMES = `p P a li ul h1 h2 div td tr th tbody dd dt option select input form body head br img image hr svg math mi
  desc title script style textarea noscript iframe x-tag`.split(/\s+/);
const name = fc.constantFrom(...NAMES);
const attribute = fc.constantFrom(
  '',
  ' id=a',
  ' ID="b"',
  " class='c > d'",
  ' hidden',
  ' id=',
  ' data-x="<p>" id=e id=f',
);
const piece = fc.oneof(
  fc.tuple(name, attribute, fc.constantFrom('>', '/>', ' >')).map((parts) => `<${parts.join('')}`),
  name.map((it) => `</${it}>`),
  fc.constantFrom(
    '<svg><foreignObject>',
    '</foreignObject>',
    'text',
    ' < ',
    '<![CDATA[data]]>',
    '<!doctype html>',
    '<?xml?>',
    '<!-- note -->',
  ),
);

function record() {
  const events = [];
  const visitor = {
    open: (name, { id, class: classes, hidden }) => events.push(['open', name.toLowerCase(), id, classes, hidden]),
    close: (name) => events.push(['close', name.toLowerCase()]),
    text: (text) => events.push(['text', text]),
  };
  return { events, visitor };
}

test.each([false, true])("elements open and close as in htmlparser2's parser (XHTML: %s)", async (xml) => {
  const pages = fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));
  const property = fc.property(pages, (html) => {
    const [ours, theirs] = [record(), record()];
    walk(html, xml, ours.visitor);
    const { open, close, text } = theirs.visitor;
    const options = { decodeEntities: false, recognizeSelfClosing: xml, recognizeCDATA: xml };
    new Parser({ onopentag: open, onclosetag: close, ontext: text }, options).end(html);
    expect(ours.events).toEqual(theirs.events);
  });
  await fc.assert(property, { seed: 1, numRuns: 2_000 });
});

test('a stray end tag closes nothing, however deep the page', () => {
  const { events, visitor } = record();
  walk(`${'<b>'.repeat(50_000)}${'</i>'.repeat(50_000)}text`, false, visitor);
  expect(events.findIndex(([kind]) => kind !== 'open')).toBe(50_000);
  expect([events[50_000], events.length]).toEqual([['text', 'text'], 100_001]);
});
