// The peers' converter, which streams a page to Markdown and builds no tree.
import { Parser } from 'htmlparser2';

const UNREAD = new Set(['script', 'style', 'noscript', 'svg', 'template', 'iframe']);
const BLOCK = /^(?:p|div|br|tr|section|article|header|footer|nav|ul|ol|pre|blockquote|li|h[1-6])$/;
const markOf = (name) => (name === 'li' ? '- ' : /^h\d$/.test(name) ? `${'#'.repeat(Number(name[1]))} ` : '');

export function markdownOf(html) {
  const links = [];
  let markdown = '';
  let unread = 0;
  new Parser({
    onopentag(name, { href }) {
      if (UNREAD.has(name)) unread++;
      else if (BLOCK.test(name)) markdown += `\n${markOf(name)}`;
      else if (name === 'a') {
        links.push(href);
        if (href) markdown += '[';
      }
    },
    ontext(text) {
      if (unread === 0) markdown += text.replace(/\s+/g, ' ');
    },
    onclosetag(name) {
      if (UNREAD.has(name)) unread--;
      else if (BLOCK.test(name)) markdown += '\n';
      else if (name === 'a') {
        const href = links.pop();
        if (href) markdown += `](${href})`;
      }
    },
  }).end(html);
  return markdown.replace(/\s*\n\s*/g, '\n').trim();
}
