// The page that a blog engine, a site generator or a host begins with, while its owner has added nothing.
import { type Failure, rejected } from '../../outcome.ts';
import type { Outline } from '../outline.ts';
import type { Draft } from '../page.ts';
import { anyOf } from '../patterns.ts';
import { isFirstPerson, ownSentences, sectionsOf, sentencesOf, weightOf } from './own-content.ts';

const LONGEST_STARTER = 2_500;
/** A tagline, which installers ask for, is no more than this. */
const MAX_OWN_TEXT = 45;
/** The whole of WordPress's first post, in any language. */
const LONGEST_FIRST_POST = 200;
/** Its title, "Hello world!", likewise. */
const FIRST_POST_TITLE = /^¡?\S+ \S+!$/;
/** WordPress numbers its posts in their markup, and the one that it comes with is 1. */
const POST_NUMBER = /["' ]post-(\d{1,9})(?=["' ])/g;
const WORDPRESS = /wordpress|ووردبريس|وردپرس|וורדפרס|워드프레스|เวิร์ดเพรส|вордпрес/i;
const MIN_POST_TITLE = 12;
const MIN_OWN_SECTIONS = 3;

const ENGINE =
  'wordpress|hexo|jekyll|ghost|typecho|halo|drupal|joomla|gatsby|astro|grav|publii|next\\.js|nuxt|sveltekit';
const WELCOME =
  'welcome to|willkommen (?:bei|zur deutschen version von)|bienvenue (?:sur|dans)|bienvenid[oa] a|bienvenida a|(?:bem-vindo|boas-vindas) ao|' +
  'benvenut[oi] (?:in|su)|benvenuto in|welkom bij|välkommen till|velkommen til|witamy w|witaj w|vítejte ve|tervetuloa|selamat datang di|' +
  'добро пожаловать в|ласкаво просимо до|欢迎使用|歡迎使用';

/** What only a starter page says. */
const GREETING = anyOf(
  // Only WordPress is inflected. Another engine's name may begin a site's own, such as "Ghost Town".
  `(?:${WELCOME}) ?(?:wordpress|(?:${ENGINE})(?! ?[a-z]))|wordpress ?(?:へようこそ|['’]e hoş)|워드프레스에 오신`,
  'this is your (?:very )?first (?:blog )?post|this is an example post|this is a paragraph! here|how you (?:can )?make (?:a link|bold)',
  'the web site of \\S+ .{0,200}learn more html|a brand new site by .{1,60} just getting started|no front page content has been created',
  'welcome to my website[^]{0,200}neocities[^]{0,100}(?:\\bedit\\b|dashboard)',
  'get started by editing|edit (?:src|app|pages)/\\S+ (?:and save|to get)|you can use the editor on github|您的 blog 已经安装成功',
);
/** What the rest of a starter page, and of a default theme, speaks of. */
const STARTER_TALK = anyOf(
  GREETING.source,
  ENGINE,
  'hello,? world|hallo,? welt|bonjour tout le monde|hola,? mundo|olá,? mundo|ciao,? mondo|hallo,? wereld|hej,? världen|witaj,? świecie|привет, мир|世界',
  'first post|erster beitrag|premier article|primera entrada|primeiro (?:post|artigo)|primo articolo|eerste bericht|första inlägg|pierwszy',
  'первая запись|最初の投稿|第一篇|edit|delete|bearbeite|lösche|supprim|bórra|exclua|cancella|verwijder|radera|usuń|удалите|削除|删除',
  'sample page|beispiel|exemple|ejemplo|exemplo|esempio|voorbeeld|пример|uncategori[sz]ed|comment|kommentar|coment|комментар|recent|archiv',
  'posted|published|read more|continue reading|skip to|search|subscri|powered by|theme|design|©|rights reserved|recommendations|get in touch',
  "welcome to my (?:web ?)?site|web site of|neocities|here['’]s how|html|css|tutorial|(?:first|second|third) thing|awesome description",
  'documentation|more info|troubleshooting|github|quick start|new post|run server|static files|deploy|_config|_posts|up and running|markdown',
);
const ENGINE_PATH =
  /\/(?:about|contact|blog|posts|archives?|categor\w+|tags?|author|page|\d{4}\/\d\d(?:\/\d\d)?\/?$)|[?&](?:cat|m|author)=|[?&]p=1$/i;

export function starterPage({ text, signals }: Draft, html: string, outlineOf: () => Outline): Failure | undefined {
  if (text.length > LONGEST_STARTER) return undefined;
  if (WORDPRESS.test(text) && hasOnlyFirstPost(html, text, signals) && isNewWordPress(outlineOf())) {
    return rejected('default-page', "WordPress's first post, and no other");
  }
  const greeting = GREETING.exec(text)?.[0];
  if (!greeting) return undefined;
  const outline = outlineOf();
  const statements = outline.statements.filter((line) => !isFirstPost(line));
  const added = sectionsOf(outline).filter(
    ([path, name]) => !STARTER_TALK.test(name) && !FIRST_POST_TITLE.test(name) && !isEnginePage(path),
  );
  const isWrittenIn =
    added.length >= MIN_OWN_SECTIONS ||
    added.some(([, name]) => weightOf(name) >= MIN_POST_TITLE) ||
    weightOf(ownSentences({ ...outline, statements }, STARTER_TALK).join('')) > MAX_OWN_TEXT;
  return isWrittenIn ? undefined : rejected('default-page', greeting);
}

/** With a theme that numbers no posts, the shape of the first post's title must do. */
function hasOnlyFirstPost(html: string, text: string, signals: string[]): boolean {
  const numbers = new Set(html.matchAll(POST_NUMBER).map(([, number]) => number));
  if (numbers.size > 0) return numbers.size === 1 && numbers.has('1');
  return signals.includes('generator:wordpress') && text.split('\n').some((line) => FIRST_POST_TITLE.test(line));
}

/** Goes by shape, so that it holds in any language. The owner may have written over the first post, or around it. */
function isNewWordPress(outline: Outline): boolean {
  const post = outline.statements.find((line) => {
    const [first = '', ...others] = sentencesOf([line]);
    return line.length <= LONGEST_FIRST_POST && WORDPRESS.test(first) && others.length > 0 && !isFirstPerson(line);
  });
  // Widgets have headings and labels, but no sentences.
  const statements = outline.statements.filter((line) => line !== post && /[.!?。！？]/.test(line));
  const own = ownSentences({ ...outline, statements }, STARTER_TALK);
  // It comes with two pages, the post and a sample.
  const pages = sectionsOf(outline).filter(([path]) => !isEnginePage(path));
  return post !== undefined && pages.length <= 2 && !own.some(isFirstPerson) && weightOf(own.join('')) <= MAX_OWN_TEXT;
}

const isFirstPost = (line: string): boolean =>
  line.length <= LONGEST_FIRST_POST && line.search(GREETING) === 0 && /wordpress/i.test(line) && !isFirstPerson(line);

/** A post may be under `/blog/` or `/posts/`, which are the engine's only by themselves. */
const isEnginePage = (path: string): boolean => ENGINE_PATH.test(path) && !/\/(?:blog|posts|archives)\/\D/.test(path);
