// Sites that were resold or hacked, and now advertise gambling or pills under their former owner's name.
// People write about these subjects too, so naming one is never enough: the text must be selling it.
import { type Failure, rejected } from '../../outcome.ts';
import type { Draft } from '../page.ts';
import { wordOf } from '../patterns.ts';
import { isFirstPerson, weightOf } from './own-content.ts';

// All are matched in lower case.
const termsOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'g');

/** Trade names and jargon that hardly anyone else uses. */
const JARGON =
  'gacor|\\btogel|maxwin|judi (?:bola|online|slot)|situs (?:slot|judi|poker)|slot ?(?:88|777)|sbobet|1xbet|mostbet|ufabet|' +
  'deneme bonusu|bahis siteleri|nhà cái|nổ hũ|เว็บตรง|토토사이트|카지노사이트|娱乐城|娛樂城|gamstop|idn ?poker|pokerdom|domino ?qq|bandarq|pkv games';
/** What is sold. */
const GOODS = termsOf(
  JARGON,
  '[ck]a[sz]{1,2}[iy]n[oòó]|\\bslots?\\b|\\bpokies|\\bbetting|sportsbook|bookmaker|gambling|roulette|blackjack|ba[ck]{1,2}arat',
  'spielautomat|sportwett|wettanbieter|machines? à sous|paris sportifs|tragamonedas|tragaperras|apuestas|apostas|caça-níque|scommesse',
  'gokkast|goksite|kasyn[aiy]|kolikkopel|spelautomat|bukmacher|\\bbahis|cá cược|pariuri|sázkov|sportfogad|nyerőgép|καζίνο|στοίχημα|казино|игровы[ех] автомат|букмекер|ставки на спорт|слот[ыо]',
  'カジノ|スロット|ブックメーカー|赌场|賭場|博彩|老虎机|百家[乐樂]|카지노|바카라|슬롯|สล็อต|บาคาร่า|คาสิโน',
  'viagra|\\bcialis|levitra|kamagra|sildenafil|tadalafil|виагр|payday loan|essay writing service|replica watch',
  'apot(?:heke|eket) ohne rezept|potenzmittel|escort (?:service|girl|agenc)|essay writers?\\b|pinjaman online|микрозайм',
);
/** Many people keep a blog on poker, so praise is not enough: a line must promise something. */
const POKER = termsOf('p[oóô]ker|póquer|покер|ポーカー|扑克|撲克|포커|홀덤');
/** Goods that are also everyday words: an artist has slots, and a binder is a bookmaker. */
const EVERYDAY = /^(?:slots?|bookmaker|apuestas|apostas|スロット|슬롯|слот[ыо])$/;
/** What shows that they are meant as gambling. */
const GAMBLING_TALK =
  /online slot|slots? (?:online|machine|game|site)|spins?\b|jackpot|\brtp\b|real money|no deposit|bonus|bônus|\bbonos?\b|\bodds\b|\bbets?\b|deportiv|esportiv|бонус|ボーナス|보너스/;
/** A casino is also a Cuban dance, whose teachers sell classes, and a word in the names of films and places. */
const CASINO = /^[ck]a[sz]{1,2}[iy]n[oòó]$|казино/;
const OTHER_CASINO =
  /salsa|rueda|timba|\bcuban|kubani|\bdanc[ei]|\bbail[ae]|\btanz|\bdanse|сальс|casino royale|monte ?cassino/;
/** Dancers have spins and bonuses too, but none of these. */
const ONLY_GAMBLING =
  /free ?spins|freispiel|jackpot|\brtp\b|real money|echtgeld|dinero real|no deposit|sin depósito|withdrawal|payout|wager|live dealer/;
/** The promises of an advertisement. */
const OFFERS = termsOf(
  JARGON,
  'bonus|bônus|\\bbonos?\\b|free ?spins?|deposit|depósit|dépôt|real money|withdrawal|payout|jackpot|\\brtp\\b|cashback|promo|live dealer',
  'rakeback|wagering|bónusz|befizetés|ingyenes pörget|vklad|rotiri gratuite|depunere|μπόνους|κατάθεσ|argent r[ée]el|реальные деньги',
  'licen[sczt]|lizenz|freispiel|echtgeld|[ea][iu][ns]zahlung|tours gratuits|argent réel|retraits?\\b|(?:giros|tiradas|rodadas|giri) gr[aá]t',
  'dinero real|dinheiro real|soldi veri|gratis spins|uttag|insättning|darmowe spiny|depozyt|ilmaiskierro|talletu|kotiutu|wypłat|terpercaya|güvenilir|uy tín',
  'бонус|фриспин|депозит|на деньги|зеркало|выплат|лиценз|ボーナス|[入出]金|フリースピン|优惠|優惠|彩金|[注註][册冊]|提款|보너스|[입출]금|โบนัส|ฝาก|ถอน',
  'prescription|rezept|ordonnance|receta|cheap|discount|shipping|delivery|generi[ckq]|pharmacy|lowest price|credit check|instant approval',
);
/** Words that advertisements are full of, but so is other writing. */
const PRAISE = termsOf(
  wordOf(
    'online|best|top|buy|order|win|trusted|beste[nrs]?|kaufen|en ligne|meilleure?s?|acheter|mejores|comprar|en línea',
  ),
  wordOf('melhores|migliori|bästa|najlepsze|terbaik|resmi|daftar|en iyi|онлайн|лучши[ех]|купить|официальный'),
  'オンライン|おすすめ|ランキング|在线|線上|最佳|官网|온라인|추천|ออนไลน์',
);
/** The words of those who study the trade, build for it or warn of it. */
const DISCUSSION =
  /addict|\bharms?\b|research|\bstud(?:y|ies)\b|journal|professor|\bphd\b|policy|probabilit|mathemat|history of|\bspam|hacked|engineer|developer|designer|sucht\b|forschung|recherche|adicci|зависимост|依存/;

const READ_LENGTH = 6_000;
const MIN_PITCHES = 3;
const MIN_SHARE = 0.4;
/** So many advertisements are spam even among the former owner's posts. */
const MANY_PITCHES = { count: 8, share: 0.2 };

interface Pitch {
  weight: number;
  goods: string[];
  offers: string[];
  praise: string[];
}

export function spam({ title, description, text }: Draft): Failure | undefined {
  const body = text.slice(0, READ_LENGTH);
  const whole = `${title}\n${description}\n${body}`.toLowerCase();
  if (!namesGoods(whole)) return undefined;

  // The feed shows the title and the description, so it is enough that they are an advertisement.
  const headline = [title, description].flatMap(pitchIn);
  const said = distinctTerms(headline);
  const hasJargon = headline.some(({ goods, offers }) => goods.some((term) => offers.includes(term)));
  const isOnlyPoker = headline.every(({ goods }) => goods.join().search(GOODS) < 0);
  const isCommended = isOnlyPoker ? said.offers >= 2 || said.praise >= 2 : said.offers > 0 || said.praise >= 2;
  const isHeadlineSpam = hasJargon ? said.all >= 2 : said.all >= 3 && isCommended;
  if (isHeadlineSpam) return rejected('spam', `its title or description sells "${headline[0]?.goods[0]}"`);

  const pitches = body.split('\n').flatMap(pitchIn);
  const share = pitches.reduce((sum, { weight }) => sum + weight, 0) / weightOf(body);
  const isFull = pitches.length >= MANY_PITCHES.count ? share >= MANY_PITCHES.share : share >= MIN_SHARE;
  const { offers, all } = distinctTerms(pitches);
  const isSelling = pitches.length >= MIN_PITCHES ? offers >= 2 || all >= 6 : offers >= 4;
  return isFull && isSelling ? rejected('spam', `its text sells "${pitches[0]?.goods[0]}"`) : undefined;
}

function namesGoods(text: string): boolean {
  const named = text.match(GOODS) ?? [];
  if (text.search(POKER) >= 0) return true;
  if (named.length === 0) return false;
  if (named.every((term) => EVERYDAY.test(term))) return GAMBLING_TALK.test(text);
  const mayBeInnocent = named.every((term) => EVERYDAY.test(term) || CASINO.test(term)) && OTHER_CASINO.test(text);
  return !mayBeInnocent || ONLY_GAMBLING.test(text);
}

/** A line that names goods and commends them, as a list of none or one. */
function pitchIn(line: string): Pitch[] {
  const lower = line.toLowerCase();
  const sold = lower.search(GOODS) < 0 && lower.search(OFFERS) >= 0 ? POKER : GOODS;
  const goods = lower.match(sold);
  if (!goods || DISCUSSION.test(lower)) return [];
  // In a list of a blog's subjects, the praise may be for another of them.
  const clauses = lower.split(/[,;]/).filter((clause) => clause.search(sold) >= 0);
  const [offers, praise] = [lower.match(OFFERS) ?? [], clauses.join().match(PRAISE) ?? []];
  // Advertisements are sometimes written as reviews, but those promise more than a diary would mention.
  if (isFirstPerson(line) && new Set(offers).size < 3) return [];
  return offers.length + praise.length > 0 ? [{ weight: weightOf(line), goods, offers, praise }] : [];
}

function distinctTerms(pitches: Pitch[]): { offers: number; praise: number; all: number } {
  const count = (...kinds: ('goods' | 'offers' | 'praise')[]): number =>
    new Set(pitches.flatMap((pitch) => kinds.flatMap((kind) => pitch[kind]))).size;
  return { offers: count('offers'), praise: count('praise'), all: count('goods', 'offers', 'praise') };
}
