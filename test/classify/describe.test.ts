import { expect, test } from 'vitest';
import { describeSite } from '../../activities/classify/describe/describe-site.ts';
import { questionAbout } from '../../activities/classify/llm/prompt.ts';
import { subjectOf } from './subjects.ts';

const describe = (html: string, url?: string) => describeSite(subjectOf(html, url));

const BLOG = `<html lang="en-GB"><title>Crumbs</title><meta name="description" content="A blog about baking">
  <link rel="alternate" type="application/atom+xml" href="/atom.xml">
  <p>I post recipes here, mostly for sourdough, and what I learn on the piano and guitar.`;

test('a site is described without an LLM, and by one where it has spoken', () => {
  const subject = subjectOf(BLOG, 'https://crumbs.bearblog.dev/');
  expect(describeSite(subject)).toEqual({
    title: 'Crumbs',
    description: 'A blog about baking',
    language: 'en',
    kind: 'blog',
    topics: ['food', 'music'],
    feedUrl: 'https://crumbs.bearblog.dev/atom.xml',
    hosting: 'bear-blog',
    adult: false,
    adHeavy: false,
  });
  const opinion = { personal: true, kind: 'notes', topics: ['family'], adult: true, summary: 'Bread.' };
  expect(describeSite(subject, opinion)).toMatchObject({
    description: 'A blog about baking',
    kind: 'notes',
    topics: ['family'],
    adult: true,
  });
});

test("a theme's title and description give way to the page's own words", () => {
  const html = `<title>Home</title><meta name="description" content="Just another WordPress site"><h1>Odile Marsh</h1>
    <p>This site uses cookies, so that it can remember you next time.<p>Write to odile@example.org if you want to. Thanks.
    <p>I mend clocks at <a href="https://mill.example/">the mill</a>. ${'They tick. '.repeat(30)}`;
  const { title, description } = describe(html);
  expect(title).toBe('Odile Marsh');
  expect(description).toMatch(/^I mend clocks at the mill\. They tick\..{140,165}…$/);
});

test.each(['Odile Marsh', 'odile marsh.', 'Portfolio'])('the description "%s" says nothing, and gives way', (said) => {
  const subject = subjectOf(`<title>Odile Marsh | Clocks</title><meta name="description" content="${said}">
    <p>I mend clocks at the mill, and most of them tick again.`);
  expect(describeSite(subject).description).toBe('I mend clocks at the mill, and most of them tick again.');
  expect(JSON.parse(questionAbout([subject]).message).pages[0].description).toBe('');
});

const GERMAN =
  'Hier schreibe ich über meine Reisen, meinen Garten und alles, was mir sonst noch so durch den Kopf geht.';
const ENGLISH =
  'Here I write about my travels, my garden and whatever else happens to be going through my head these days.';

test.each([
  ['', GERMAN, 'de'],
  ['en', GERMAN, 'de'],
  ['de', ENGLISH, 'en'],
  ['en', '这里是我的个人博客，我在这里记录生活和工作中的一些想法，欢迎大家留言交流。', 'zh'],
  [
    'en',
    'Books Codes Research Latest 使用 Docker 部署博客 Learn Rust by example 年度总结 联合类型与交叉类型 观察者模式',
    'zh',
  ],
  ['en', `${ENGLISH} My name is written 山田太郎.`, 'en'],
  [
    'en',
    `Skip to the content. About the author and the blog. ${'Hari ini saya pergi ke pasar bersama ibu dan membeli sayur untuk makan malam keluarga kami. '.repeat(5)}`,
    'id',
  ],
  ['fil', 'Photos', 'tl'],
  ['tl', 'Photos', 'tl'],
  ['tgl', 'Photos', 'tl'],
  ['nob', 'Photos', 'no'],
  ['fr', 'Photos', 'fr'],
  [
    'cy',
    'Dyma fy ngwefan bersonol, lle rydw i yn ysgrifennu am fy ngardd ac am y llyfrau rydw i wedi eu darllen.',
    'cy',
  ],
  ['jp', 'Photos', 'ja'],
  ['eng', 'Photos', 'en'],
  ['zxx', ENGLISH, 'en'],
  ['qq', 'Photos', undefined],
  ['', 'Ana Li', undefined],
])('lang="%s" on %s', (lang, text, language) => {
  expect(describe(`<html lang="${lang}"><p>${text}`).language).toBe(language);
});

test.each([
  ['academic', '<p>I am a PhD student, advised by Professor Oke. Publications'],
  ['portfolio', '<title>Portfolio</title><p>Selected work and projects'],
  ['art', '<title>Mina, illustrator</title><p>Paintings and prints'],
  ['resume', '<h1>Ravi</h1><h2>Work experience</h2><h2>Education</h2><h2>Certifications</h2>'],
  ['notes', '<title>My digital garden</title><p>Evergreen thoughts'],
  ['links', ['a', 'b', 'c', 'd'].map((name) => `<a href="https://${name}.example/">${name}</a>`).join(' ')],
  ['art', '<title>Odile Marchand, artiste peintre</title><p>Galerie. Expositions.'],
  [
    'art',
    '<title>Sam Oke, photographer</title><link rel="alternate" type="application/rss+xml" href="/feed"><p>Portraits',
  ],
  ['art', '<title>Inês: photographs</title><p>Walls and water'],
  ['art', '<title>Ida Roos, composer</title><p>Discography'],
  ['art', '<title>林小满的画廊</title><p>油画与插画'],
  ['blog', '<h1>Archiv</h1><p>3. März 2024 Regen<p>1. März 2024 Nebel<p>27. Februar 2024 Schnee'],
  ['homepage', '<link rel="alternate" type="application/rss+xml" href="/feed"><p>Hello. <a href="/posts/">Blog</a>'],
  ['homepage', '<p>Hello there.'],
])('the kind %s', (kind, html) => expect(describe(html).kind).toBe(kind));

test.each([
  ['<p>Paintings. About. Contact.', ['art']],
  ['<p>Hear it at <a href="https://ida.bandcamp.com/">my shop</a>', ['music']],
  ['<title>Mis recetas</title><p>Cocina de cada día', ['food']],
  ["<p>J'ai un chat, et je n'ai pas de chien.", []],
  ['<p>The state of the art', []],
  ['<title>Guitar and piano</title><p>Jazz songs, jazz albums, a synth and some coffee', ['music']],
])('the topics of %s', (html, topics) => expect(describe(html).topics).toEqual(topics));

test.each([
  ['https://ann.github.io/', '<meta name="generator" content="WordPress 6">', 'github-pages'],
  ['https://ann.example/', '<meta name="generator" content="Wix.com Website Builder">', 'wix'],
  ['https://cs.example.edu/~ann/', '', 'tilde'],
  ['https://notgithub.io/', '<meta name="generator" content="Hugo">', undefined],
])('the host of %s %s', (url, head, hosting) => expect(describe(`${head}<p>Hello`, url).hosting).toBe(hosting));

const ADS = '<script src="https://pagead2.googlesyndication.com/a.js"></script>';

test.each([
  ['<meta name="rating" content="RTA-5042-1996-1400-1577-RTA"><p>Hello', true, false],
  ['<title>NSFW drawings</title><p>Erotic art, adults only', true, false],
  ['<p>Warning: this site contains adult content, and is for those over 18.', true, false],
  ['<p>This site has no adult content, so readers under 18 are welcome.', false, false],
  ['<p>I live in Essex, teach adult learners, and once wrote an essay on porn and the law.', false, false],
  [`${ADS}<p>Hello`, false, false],
  [`${ADS}${'<ins class="adsbygoogle"></ins><p>Hello'.repeat(4)}`, false, true],
  [`${ADS}<p>Advertisement<p>Hello<p>Advertisement`, false, true],
  ['<p>My essay on the history of the advertisement, and on sponsored speech.', false, false],
])('the flags of %s', (html, adult, adHeavy) => expect(describe(html)).toMatchObject({ adult, adHeavy }));
