import type { Page } from '../../convert/page.ts';
import { Lexicon, ranked, type Words } from './lexicon.ts';
import type { Kind } from './vocabulary.ts';

const LEXICON = new Lexicon<Kind>({
  blog: 'blog weblog posts posted archive archives essays rss tags older min-read blogue блог 博客 文章 ブログ 日記 블로그',
  portfolio: `portfolio portafolio portfólio projects my-work selected-work case-studies hire-me freelance my-skills
    projekte projets proyectos projetos портфолио 作品集 ポートフォリオ 포트폴리오`,
  academic: `phd ph-d professor postdoc postdoctoral publications preprint arxiv advised advisor research-interests
    proceedings lecturer dissertation graduate-student doctoral 教授 博士`,
  art: `artist artwork artworks illustrator illustration paintings drawings exhibitions sculpture comics photographer
    gallery prints sketchbook künstlerin künstler artiste artista галерея`,
  resume: `resume résumé curriculum-vitae work-experience professional-experience education certifications employment
    lebenslauf резюме 简历`,
  notes: 'digital-garden wiki zettelkasten second-brain evergreen backlinks notebook knowledge-base 笔记',
  links: 'my-links linktree littlelink',
});

const SIGNALS: Record<string, [Kind, points: number]> = {
  'has:posts': ['blog', 2],
  'tag:time': ['blog', 1],
  'class:h-entry': ['blog', 2],
  'class:hentry': ['blog', 2],
  'schema:blog': ['blog', 2],
  'schema:blogposting': ['blog', 2],
  'link:scholar': ['academic', 3],
  'link:orcid': ['academic', 2],
  'link:dblp': ['academic', 2],
  'link:arxiv': ['academic', 2],
  'link:dribbble': ['portfolio', 1],
  'link:behance': ['portfolio', 1],
  'link:artstation': ['art', 2],
  'generator:quartz': ['notes', 4],
  'generator:tiddlywiki': ['notes', 4],
};

const LEAST_POINTS = 3;
const LINK_PAGE = { mostCharacters: 400, fewestLinks: 4 };

export function kindOf(page: Page, headline: Words, body: Words): Kind {
  const scores = LEXICON.score(headline, body);
  const add = (kind: Kind, points: number): unknown => scores.set(kind, (scores.get(kind) ?? 0) + points);
  for (const [signal, clue] of Object.entries(SIGNALS)) if (page.signals.includes(signal)) add(...clue);
  if (page.feedUrl) add('blog', 2);
  if (page.text.length < LINK_PAGE.mostCharacters && page.links.length >= LINK_PAGE.fewestLinks) add('links', 3);
  return ranked(scores, LEAST_POINTS)[0] ?? 'homepage';
}
