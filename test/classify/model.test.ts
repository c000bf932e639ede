import { statSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { PRIORS } from '../../activities/classify/model/features.ts';
import { SHIPPED_WEIGHTS, shippedModel } from '../../activities/classify/model/model.ts';
import { excerptOf } from '../../activities/classify/model/page-text.ts';
import weights from '../../activities/classify/model/weights.json' with { type: 'json' };
import { pageOf } from '../convert/convert.ts';

const score = (title, body) => shippedModel().score(pageOf(`<title>${title}</title>${body}`));

// Invented pages, of kinds that the training corpus has few of.
test.each([
  ['', 'Hi, I am Wren. I repair old radios and write about it here'],
  ["Wren's workshop", 'Hi, I am Wren. I repair old radios and write about it here'],
  [
    'Crumb and Crust',
    '<h2>Rye, again</h2>March 3, 2024<p>My starter survived the move, so I baked. 4 comments<p>Older posts',
  ],
  [
    'Laura Okafor',
    '<a href="/cart">0</a> Work About Shop Contact<p>Laura Okafor is a painter based in Leeds. Her work looks at rivers.<p>We use cookies.',
  ],
  [
    'Slow Miles | Substack',
    'Essays on walking, by Tom Ferreira. Subscribe. Sign in. Why I stopped counting steps. Jan 4, 2025',
  ],
  ['Gartenjahr', 'Hier schreibe ich über meinen Garten und die Bienen. Über mich Archiv Impressum Datenschutz'],
  ['Carnet de route', "Je m'appelle Maëlle et je raconte ici mes voyages à vélo."],
  ['Entre hilos', 'Soy Nuria y en este rincón comparto mis labores de punto.'],
  ['Na szlaku', 'Cześć, jestem Ola i piszę o górach. O mnie'],
  ['Заметки', 'Меня зовут Олег, я чиню старые часы и пишу об этом.'],
  ['Στο βουνό', 'Είμαι η Ελένη και γράφω για τις εκδρομές μου.'],
  ['دفتر', 'أنا ليلى، وفي مدونتي أكتب عن الطبخ.'],
  ['یادداشت', 'من مریم هستم و در این وبلاگ از سفر می‌نویسم.'],
  ['מחברת', 'אני נועה וזה הבלוג שלי על אפייה.'],
  ['डायरी', 'मैं रवि हूँ और यह मेरी कहानियाँ हैं।'],
  ['บันทึก', 'ฉันชื่อมะลิ ฉันชอบปลูกต้นไม้'],
  ['山歩きの日記', '週末に私が登った山の記録です。自己紹介'],
  ['小林的博客', '记录我的生活和读书笔记。归档 标签 关于我'],
  ['Ines Okoro Photography', 'Portraits Landscapes Editorial Prints About Contact<p>© 2025 Ines Okoro'],
  ['Tove Lindqvist | Cellist', 'News Bio Concerts Music Press Shop Contact<p>New album out now. Tour dates'],
  ['Marek Sobota – Fotograf', 'Portfolio Reportage Porträts Vita Kontakt Impressum'],
  ['Yuna Aoki', 'Works Illustration About Contact'],
  [
    'slow soup',
    '<h1>slow soup</h1>Home Now Blog<p>notes on food and being thirty. <a href="/blog/">on leaving my job</a>',
  ],
  ['kit ♡', 'kit | 22 | they/them<p>i draw frogs sometimes<p>art commissions ko-fi'],
  ['noraquist', '<script>var site = {"pages":[{"title":"Paintings"},{"title":"CV"},{"title":"About me"}]}</script>'],
  [
    'Home',
    '<script type="application/ld+json">{"@type":"Person","name":"Ravi Menon","jobTitle":"Illustrator"}</script>',
  ],
])('"%s" is personal (%#)', (title, body) => {
  expect(score(title, body)).toBeGreaterThan(0.5);
});

test.each([
  ['Harbour Bakery', 'We bake every morning. Order online or visit our shop. Opening hours. About us'],
  ['Paul Martin Plumbing Ltd', 'Licensed and insured. Call now for a free quote. Our services. Contact us'],
  ['Ledgerly', '"I love it, my books do themselves." Accounting for your business. Pricing. Get started. Free trial'],
  ['Valley Rowing Club', 'The club welcomes new members. Committee. Events. Membership'],
  ['quickparse', 'A lightweight parser. Installation. Documentation. API. License'],
  ['Engineering Blog | Ledgerly', 'How we scaled our platform for our customers. March 3, 2024. Careers. Products'],
  ['Tischlerei Berg GmbH', 'Wir fertigen Möbel für unsere Kunden. Leistungen Über uns'],
  ['Ferretería Sol', 'Somos una empresa familiar con los mejores productos para nuestros clientes.'],
  ['Okna i drzwi', 'Oferujemy okna i drzwi oraz montaż i serwis dla domu i biura. O nas'],
  ['Κουφώματα', 'Είμαστε κοντά σας με τα προϊόντα μας.'],
  ['النور', 'من نحن. خدماتنا في البناء. اتصل بنا'],
  ['株式会社みどり', '私たちの製品とサービス。会社概要 採用情報'],
  [
    'northfield',
    '<script>var site = {"pages":[{"title":"Services"},{"title":"Our team"},{"title":"Pricing"}]}</script>',
  ],
  [
    'The Late Whistle Podcast',
    'Episode 41: the cup final. March 3, 2024. Your hosts talk tactics. Archive. Older posts',
  ],
  [
    'Free APK Download - Best APK Deals, Coupons and Cheap APK Tricks',
    '<h2>10 best apps for your phone</h2>Posted March 3, 2024. 0 comments<h2>How to earn online</h2>Disclaimer DMCA',
  ],
  ['Noticias del Valle', 'Política Deportes Actualidad<p>El ayuntamiento aprueba el presupuesto. Comentarios Entradas'],
  ['Kumpulan Harga HP Terbaru', 'Download gratis dan daftar harga murah untuk anda. Posted 3 March 2024. Older posts'],
])('"%s" is not', (title, body) => {
  expect(score(title, body)).toBeLessThan(0.5);
});

test('several bylines count against a blog, and one does not', () => {
  const blog = (...names) =>
    score('Offside', names.map((name) => `<p>A late goal. <a rel="author">${name}</a>`).join(''));
  expect(blog('Zed', 'Zed', 'Zed')).toBeGreaterThan(blog('Zed', 'Quo', 'Vix') + 0.1);
});

test('the "I" of a quotation counts for less than the writer\'s own', () => {
  const words = 'I knew that my day had come, and I took it';
  expect(score('Offside', `<p>Afterwards: “${words}”`)).toBeLessThan(score('Offside', `<p>Afterwards: ${words}`));
});

test('a title of rare words is likelier a name than one of everyday words', () => {
  expect(score('Thandeka Mbatha', '')).toBeGreaterThan(score('Green Energy', '') + 0.1);
});

test('the markup that Blogger gives every blog says less than the same on another site', () => {
  const markup = '<p itemtype="https://schema.org/Person"><a rel="me" href="/profile">Profile</a>';
  expect(score('Offside', `<meta name="generator" content="blogger">${markup}`)).toBeLessThan(score('Offside', markup));
});

test('the end of a long page counts, and its excerpt scores the same as the whole', () => {
  const ending = (end) => pageOf(`<title>Offside</title>${'<p>A late goal won the match.'.repeat(400)}<p>${end}`);
  const [mine, ours] = [ending('About me'), ending('About us')];
  expect(shippedModel().score(mine)).toBeGreaterThan(shippedModel().score(ours));
  expect(excerptOf(mine.text).length).toBeLessThan(mine.text.length);
  expect(shippedModel().score({ ...mine, text: excerptOf(mine.text) })).toBe(shippedModel().score(mine));
});

test('a page that says next to nothing is not settled', () => {
  const { below, above } = shippedModel().sure;
  expect(score('Home', '')).toBeGreaterThan(below);
  expect(score('Home', '')).toBeLessThan(above);
});

test('addresses in the text do not count', () => {
  expect(score('Home', 'See https://my-personal-blog.github.io/')).toBe(
    score('Home', 'See https://shop.example/pricing'),
  );
});

test('any text gets a probability', async () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('constructor', '__proto__', 'I '.repeat(9000)));
  const page = fc.record({ title: text, description: text, markdown: text, text, signals: fc.array(text) });
  const isProbability = (value) => value >= 0 && value <= 1;
  await fc.assert(
    fc.property(page, (input) => isProbability(shippedModel().score(input))),
    { seed: 1 },
  );
});

test('the shipped weights are small, and were trained with the present cues', () => {
  expect(statSync(SHIPPED_WEIGHTS).size).toBeLessThan(400_000);
  expect(Object.keys(weights.cues)).toEqual(PRIORS.map(([name]) => name));
});
