import { deferred, type Failure, rejected } from '../../outcome.ts';
import type { Outline } from '../outline.ts';
import type { Draft } from '../page.ts';
import { anyOf, exactly, TITLE_SEPARATOR } from '../patterns.ts';
import { ENGLISH_FIRST_PERSON, hasSections, humanSentences, isFirstPerson, ownSentences } from './own-content.ts';

/**
 * How to recognise a stock page that is served instead of a site. People write about all of these, so a phrase alone is
 * never enough: the page must be short, and have the phrase as its headline, or little else to say.
 */
interface StockPage {
  /** A whole part of the title, or the whole first line. */
  headline: RegExp;
  /** The wording of the stock page. */
  wording: RegExp;
  /** Code that only the stock page carries. */
  markup?: RegExp;
  /** A page with up to this much text is known by its title alone. */
  maxText: number;
  /** With more text than this, it is not the stock page. */
  longest?: number;
  /** Its title may also carry the site's name. */
  branded?: boolean;
  /** It never has a menu of the site's sections, as a theme's error page or a parking page may. */
  isBare?: boolean;
}

const HOST = String.raw`[\w-]+(?:\.[\w-]+)+`;
const DOMAIN = `(?:(?:this|the) (?:premium )?(?:domain|web ?site)(?: name)?(?: ${HOST})?|${HOST}(?: domain(?: name)?)?)`;
const ON_OFFER = '(?:is|may be|might be) (?:now |currently )?(?:for sale|available for (?:sale|purchase)|parked)';

const BOT_WALL: StockPage = {
  headline: exactly(
    'just a moment|one moment, please|attention required|ddos-guard|client challenge|robot challenge screen',
    "making sure you['’]re not a bot|are you (?:a )?(?:robot|human)|pardon our interruption",
    'checking your browser(?: before accessing.*)?|(?:please )?verify(?:ing)? (?:that )?you are (?:a )?human',
    '(?:bot|human|browser) verification|vercel security checkpoint|security check(?:point)?|captcha',
    'access to this page has been denied|sucuri website firewall|you have been blocked|bot check',
  ),
  wording: anyOf(
    'enable javascript and cookies to continue|checking (?:your browser before|if the site connection is secure)',
    'needs to review the security of your connection|your request is being verified|incapsula incident id',
    'verify(?:ing)? (?:that )?you are (?:a )?(?:human|not a (?:ro)?bot)|please enable js and disable any ad blocker',
    'sorry, you have been blocked|complete the security check to|errors\\.edgesuite\\.net|protected by anubis',
    'confirm (?:that )?you are (?:a )?human|ddos protection by|access .{0,100}reference #[\\da-f]+\\.',
  ),
  markup: anyOf(
    '_cf_chl_opt|cf-browser-verification|id="anubis_challenge"|captcha-delivery\\.com|px-captcha|/sgcaptcha/',
    'gokuProps|sucuri_cloudproxy_js|/ddos-guard/js-challenge|_Incapsula_Resource\\?(?:SWUDNSAI|CWUDNSAI)|slowAES\\.decrypt',
  ),
  maxText: 0,
  isBare: true,
};

const PARKED: StockPage = {
  headline: exactly(
    `${DOMAIN} ${ON_OFFER}(?:[.!] .{0,30})?|(?:${HOST}|domain(?: name)?) for sale|buy this domain`,
    'parked domain(?: name)?(?: on .*)?|domain (?:is )?parked|domain parking(?: page)?',
    `(?:${DOMAIN}|your domain|domain) (?:has |is )?expired`,
    '(?:diese domain|.{0,60}) steht zum verkauf|ce (?:nom de )?domaine est [àa] vendre|домен продается',
  ),
  wording: anyOf(
    `${DOMAIN} ${ON_OFFER}|${HOST} available for sale|buy this domain|interested in this domain`,
    'this (?:web )?page is parked|parked free, courtesy of|this domain (?:name )?(?:registration )?has expired',
    '(?:domain owner|owner of this domain) (?:may be|is) (?:interested in selling|offering it for sale)',
    'domain (?:has been|was) (?:recently |just )?registered (?:at|with|through|by|via)',
    'diese domain (?:steht zum verkauf|kaufen|wurde .{0,20}registriert)|domaine est (?:[àa] vendre|en vente)',
    'este dominio (?:est[áa] (?:a la|en) venta|se vende)|este domínio está à venda|questo dominio è in vendita',
    'deze domeinnaam is (?:te koop|gereserveerd|geregistreerd)|домен прода[её]тся|域名(?:正在|可以)?(?:出售|转让)',
  ),
  markup: anyOf(
    'sedoparking\\.com|parkingcrew\\.net|bodis\\.com|parklogic\\.com|/parking-lander/|window\\.park\\s?=',
    'location\\.href\\s?=\\s?"/lander|adsense/domains/caf\\.js|data-adblockkey=',
  ),
  maxText: 3000,
};

const DEFAULT_PAGE: StockPage = {
  headline: exactly(
    'welcome to (?:nginx|openresty|tengine|centos|xampp)(?: on .*)?|it works|caddy works|index of /.*',
    'apache2? (?:\\w+ )?default page(?:: it works)?|(?:apache )?http server test page.*|apache tomcat(?:/.*)?',
    'test page for (?:the )?(?:apache|nginx|http).*|iis\\d*(?: windows(?: server)?)?|directory listing for /.*',
    "(?:web server['’]s |domain |plesk )?default (?:web ?site |server )?page|default site",
    '(?:this )?account (?:has been )?suspended|(?:web)?site (?:is )?(?:suspended|expired)',
    '(?:(?:web)?site|domain) (?:is )?not (?:configured|claimed|connected)|welcome to your new (?:web ?site|hosting account)',
  ),
  wording: anyOf(
    'if you (?:can )?see this page, the \\w+ web (?:server|platform)|this is the default (?:welcome|web|index) page',
    'web server software is running but no content|this account has been suspended|future home of something quite cool',
    'successfully started the nginx proxy manager|upload your (?:web ?site|files) (?:in)?to the public_html',
    '(?:virtual host|server block) is working|domain is not (?:configured|connected to a (?:web)?site)',
  ),
  markup: anyOf('/cgi-sys/(?:defaultwebpage|suspendedpage)\\.cgi'),
  maxText: 6000,
};

const SOFT_404: StockPage = {
  headline: exactly(
    '(?:oops[!,.]* )?(?:(?:http )?(?:error )?(?:404|410)(?: error)?[:.]? )?(?:(?:web)?(?:page|file|site|blog) )?not found(?: \\(?404\\)?)?',
    '(?:error |fehler |erreur |erro )?404(?: error)?|403 forbidden|error 404 \\(not found\\)!!1|no such app|deployment_not_found',
    "(?:oops[!,.]* |sorry, |404:? )?(?:this|that|the) page (?:does not|doesn['’]t|can['’]t be|could not be|cannot be) (?:exist|found)",
    'seite nicht gefunden|page (?:introuvable|non trouvée)|p[áa]gina n(?:o|ão) encontrada|pagina non trovata',
    'pagina niet gevonden|страница не найдена|ページが見つかりません(?:でした)?|页面(?:不存在|未找到)',
  ),
  wording: anyOf(
    "the page you(?: are|['’]re| were) looking for (?:does ?n[o'’]t exist|(?:could|can) ?n?[o'’]t be found|was not found)",
    "the requested (?:url|page) .{0,80}(?:was not|could not be) found|there isn['’]t a github pages site here",
    "we (?:could ?n[o'’]t|can ?n?[o'’]t) find (?:that|this|the) page|the authors have deleted this (?:site|blog)",
  ),
  maxText: 1500,
  branded: true,
};

const NOT_YET_BUILT: StockPage = {
  headline: exactly('(?:(?:this )?(?:web ?)?site (?:is )?)?(?:coming soon|under construction)'),
  wording: anyOf('this (?:web ?site|site|domain) is (?:coming soon|(?:currently )?under construction)'),
  maxText: 0,
  // Real hand-made pages often say "under construction" too, beside their content.
  longest: 100,
  isBare: true,
};

const SERVER_ERROR: StockPage = {
  headline: exactly(
    '(?:50[0234] )?(?:internal server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out)',
    '(?:429 )?too many requests|database error|(?:site )?(?:under|down for) maintenance',
  ),
  wording: anyOf(
    'error establishing a database connection|briefly unavailable for scheduled maintenance',
    'there has been a critical error on this website',
  ),
  maxText: 0,
  isBare: true,
};

/** With more text than this, a page is a real one whatever else it shows. */
const LONGEST_STOCK_PAGE = 6000;
/** Up to this much text, one clue is enough. */
const SPARSE_TEXT = 400;
/** Up to this much, wording and code are worth looking for even under an ordinary headline. */
const SHORT_TEXT = 1500;
const SEARCHED_MARKUP = 64 * 1024;
/** Headlines that people also choose as a name or a joke. */
const ALSO_A_NAME = exactly('(?:error )?404|it works');
/** A line that denies something. Under "404", it makes an error page in whatever words. */
const NOT_HERE = anyOf(
  "not (?:be )?found|nothing (?:was |is )?(?:found|here)|n['’o]t (?:\\w+ )?(?:exist|find|here)|lost|oops|missing|wrong",
  'nicht (?:\\S+ )?(?:gefunden|finden)|existiert nicht|gibt es nicht|introuvable|existe pas|n[oã]o? (?:se )?(?:exist|encontr)',
  'non (?:esiste|trovat)|niet gevonden|bestaat niet|не найден|не существует|見つかり|存在しま|不存在|找不到|未找到',
);
/** What a stock page has its visitor say, or offers them. */
const VISITOR_TALK =
  /ro?bot|робот|human|mensch|humain|konto|compte|cuenta|dom[aeäií]{1,2}n|домен|域名|机器人|ロボット/i;
const QUOTATION = /["“„«「][^"“”„«»「」\n]{1,200}["”“»」]/g;

type OutlineOf = () => Outline;

/** Recognises a bot challenge. That is a temporary failure, since it may be gone on another day. */
export function botWall(page: Draft, html: string, outlineOf: OutlineOf): Failure | undefined {
  const seen = evidenceOf(BOT_WALL, page, html, outlineOf);
  return seen === undefined ? undefined : deferred('bot-wall', seen);
}

export function parkedPage(page: Draft, html: string, outlineOf: OutlineOf): Failure | undefined {
  const seen = evidenceOf(PARKED, page, html, outlineOf);
  return seen === undefined ? undefined : rejected('parked', seen);
}

/** Why this page is not a site, if it is a server's default or an error served as a success. */
export function placeholder(page: Draft, html: string, outlineOf: OutlineOf): Failure | undefined {
  for (const [reason, stock] of [
    ['default-page', DEFAULT_PAGE],
    ['default-page', NOT_YET_BUILT],
    ['soft-404', SOFT_404],
  ] as const) {
    const seen = evidenceOf(stock, page, html, outlineOf);
    if (seen !== undefined) return rejected(reason, seen);
  }
  const fault = evidenceOf(SERVER_ERROR, page, html, outlineOf);
  return fault === undefined ? undefined : deferred('server-error', fault);
}

function evidenceOf(stock: StockPage, { title, text }: Draft, html: string, outlineOf: OutlineOf): string | undefined {
  if (text.length > (stock.longest ?? LONGEST_STOCK_PAGE)) return undefined;
  const headlines = [title, ...title.split(TITLE_SEPARATOR), ...text.slice(0, 200).split('\n', 1)];
  const headline = headlines.find((line) => stock.headline.test(line));
  if (headline === undefined && text.length > SHORT_TEXT) return undefined;

  const code = stock.markup?.exec(html.slice(0, SEARCHED_MARKUP))?.[0];
  if (headline && code) return headline;
  if (ENGLISH_FIRST_PERSON.test(text)) return undefined;
  const wording = stock.wording.exec(text)?.[0];
  const clues = [headline, wording, code].filter(Boolean);
  const isKnownByTitle = (stock.branded ? headline !== undefined : headline === title) && text.length <= stock.maxText;
  const isSure = clues.length > 1 || text.length <= SPARSE_TEXT || isKnownByTitle;
  if (!isSure || clues.length === 0) return undefined;
  return isSomebodys(stock, { headline, wording, code }, outlineOf()) ? undefined : clues[0];
}

type Clues = Record<'headline' | 'wording' | 'code', string | undefined>;

/** Whether a page that has these clues also has something that the stock page would not. */
function isSomebodys(stock: StockPage, { headline, wording, code }: Clues, outline: Outline): boolean {
  if (ownSentences(outline, stock.wording, VISITOR_TALK, NOT_HERE).some(isFirstPerson)) return true;
  if (code) return false;
  if (stock.isBare && (hasSections(outline) || outline.hasMessageField)) return true;
  if (headline && wording) return false;

  const saysMore = humanSentences(outline, stock.headline, stock.wording).length > 0;
  if (headline) {
    if (!stock.isBare && !ALSO_A_NAME.test(headline)) return false;
    if (outline.statements.some((line) => line !== headline && NOT_HERE.test(line))) return false;
    return saysMore || hasSections(outline);
  }
  // The wording may be quoted, or be the title of a post or the label of a form's field.
  const states = (line: string): boolean => stock.wording.test(line.replace(QUOTATION, ''));
  if (outline.statements.some(states)) return stock === BOT_WALL && saysMore;
  // A parking page makes its offer in a link.
  const isPostTitle = (name: string): boolean =>
    stock.wording.test(name) && (!states(name) || (stock !== PARKED && name.length > (wording ?? '').length + 5));
  return saysMore || [...outline.ownLinks.values()].some(isPostTitle);
}
