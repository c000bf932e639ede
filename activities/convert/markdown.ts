// Most pages are rejected on their drafts, so Markdown is made apart, for those that are kept.
import TurndownService from 'turndown';
import type { Block, Conversion, Draft, Page } from './page.ts';
import { cut } from './strings.ts';

const MAX_MARKDOWN_LENGTH = 3000;
/** Turndown's cost goes by elements, so a run of paragraphs or list items shares one, with this between them. */
const BREAK = '\x1e';

const turndown = new TurndownService({ headingStyle: 'atx' });
// Nothing renders this Markdown: backslashes would only cost tokens and split words.
turndown.escape = (text) => text;
turndown.addRule('paragraphs', { filter: 'p', replacement: (run) => `\n\n${run.replaceAll(BREAK, '\n')}\n\n` });
turndown.addRule('items', { filter: 'li', replacement: (run) => `\n\n- ${run.replaceAll(BREAK, '\n- ')}\n\n` });

export function finishPage({ opening, ...page }: Draft): Page {
  return { ...page, markdown: cut(turndown.turndown(flatHtmlOf(opening)), MAX_MARKDOWN_LENGTH) };
}

export const finished = (conversion: Conversion<Draft>): Conversion =>
  conversion.kind === 'page' ? { kind: 'page', page: finishPage(conversion.page) } : conversion;

function flatHtmlOf(blocks: Block[]): string {
  const sharesElement = (a?: Block, b?: Block): boolean => a?.tag === b?.tag && (a?.tag === 'p' || a?.tag === 'li');
  return blocks
    .map((block, n) => {
      const start = sharesElement(blocks[n - 1], block) ? BREAK : `<${block.tag}>`;
      return start + contentOf(block) + (sharesElement(block, blocks[n + 1]) ? '' : `</${block.tag}>`);
    })
    .join('');
}

function contentOf({ text, links = [] }: Block): string {
  let html = '';
  let position = 0;
  for (const { start, end, url } of links.filter((link) => link.start < text.length)) {
    html += `${escapeHtml(text.slice(position, start))}<a href="${escapeHtml(url)}">`;
    html += `${escapeHtml(text.slice(start, end))}</a>`;
    position = end;
  }
  return html + escapeHtml(text.slice(position));
}

const escapeHtml = (text: string): string => text.replace(/[&<"]/g, (special) => `&#${special.charCodeAt(0)};`);
