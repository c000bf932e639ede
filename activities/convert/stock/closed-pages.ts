// Pages that stand in front of a site: a password form, or a notice that it is closed for now.
import { deferred, type Failure, rejected } from '../../outcome.ts';
import type { Outline } from '../outline.ts';
import type { Draft } from '../page.ts';
import { anyOf, TITLE_SEPARATOR, wordOf } from '../patterns.ts';
import { cut } from '../strings.ts';
import { hasSections, isFirstPerson, ownSentences, weightOf } from './own-content.ts';

const LONGEST_NOTICE = 800;
/** How much a notice may say on other subjects: little if one clue points to it, and more if two do. */
const MAX_OWN_TEXT = { oneClue: 45, twoClues: 150 };

const PASSWORD_FIELD = /type\s{0,9}=\s{0,9}["']?password/i;
const PRIVATE = anyOf(
  'priva[td]|privé|prywatn|protect|protég|proteg|protett|geschützt|beveiligd|skyddad|restricted|locked|members only',
  'закрыт|защищ|приватн|非公開|保護|保护|私密|加密|비공개',
  'privát|védett|suojattu|yksityi|chráněn|soukrom|chronion|beskyttet|protejat|korumalı|dilindungi|προστατ|захищ',
);
const GATE_TALK = anyOf(
  PRIVATE.source,
  'passw|passcode|kennwort|mot de passe|contraseña|senha|wachtwoord|lösenord|hasło|heslo|salasana|şifre|парол|パスワード|密[码碼]|비밀번호',
  'jelsz[óa]|salasan|hesl[oae]|hasł|adgangskode|passord|parol|lozink|geslo|kata sandi|mật khẩu|κωδικ|รหัสผ่าน|كلمة (?:ال)?مرور|סיסמ',
  'log(?:ged)? ?in|sign(?:ed)? ?(?:in|up)|anmeld|connect|connexion|sesión|acced|acces|accès|zugang|zugriff|user ?name|account',
  'enter|invit|continue|remember me|cookie|©|powered by|вход|войти|ログイン|登录',
);

const TO_VISITOR = anyOf(
  wordOf(
    'your?|please|ask|forgot|lost|remember|friends|family|du|dich|sie|bitte|vergessen|vous|tu|oublié|olvid\\S+|esqueci',
  ),
);

const CLOSED = anyOf(
  '(?:under(?:going)?|down for|closed for|offline for|for|in|doing|performing) (?:\\w+ ){0,2}maintenance|maintenance (?:mode|in progress)',
  '(?:scheduled|site) maintenance|^maintenance$|temporarily (?:closed|down|offline|unavailable)|(?:is|currently) (?:offline|down)\\b(?! to\\b)',
  '(?:closed|down) for (?:renovation|repair|redesign|upgrade)|pardon (?:our|the|my) dust|is being (?:rebuilt|redesigned|renovated)',
  'midlertidigt? (?:lukket|stengt|nede)|tillfälligt stängd|tijdelijk (?:offline|gesloten|niet)|temporairement (?:fermé|indisponible)|temporalmente (?:cerrad|fuera)',
  'wartungs(?:modus|arbeit)|in wartung|^wartung$|wird (?:\\S+ ){0,2}(?:gewartet|überarbeitet)|vorübergehend (?:nicht|geschlossen|offline)',
  '(?:en|de|mode) maintenance|maintenance en cours|(?:en|de|modo) mantenimiento|(?:em|de) manutenção|(?:in|di) manutenzione',
  '(?:in|wegens) onderhoud|onderhoudsmodus|underhåll(?:släge|sarbete| pågår)|under (?:underhåll|vedlikehold|vedligeholdelse)',
  'przerwa techniczna|prace (?:techniczne|konserwacyjne)|probíhá údržba|huoltotauko|bakım(?:da| modu)|dalam (?:perbaikan|pemeliharaan)',
  'технически[ех] работ|на (?:тех\\S* )?обслуживании|на реконструкции|メンテナンス中|维护中|正在维护|維護中|점검 ?중|đang bảo trì',
  'karbantartás(?: alatt| miatt| folyik|t vég|i (?:mód|munk))|huol(?:lossa|letaan|totila|tokatko|totöi|totyö|lon (?:vuoksi|takia|alla))',
  '(?:v|ve|režimu?|z důvodu|kvůli|prebieha) údržb|în (?:mentenanță|întreținere)|(?:υπό|σε|λόγω) συντήρησ|(?:u tijeku|u toku|zbog) održavanj',
  '^(?:karbantartás|huolto|údržba|mentenanță|onderhoud|underhåll|mantenimiento|manutenzione|manutenção)[.!…]*$',
  'технічні роботи|на обслуговуванні|в профилактика|(?:تحت|قيد|وضع) الصيانة|בתחזוקה|ปิดปรับปรุง|sedang (?:maintenance|diperbaiki)',
  'en (?:travaux|construction|reconstruction|refonte|obras|construcción)|em (?:obras|construção)|in (?:costruzione|allestimento|aanbouw)|lavori in corso',
  'im (?:aufbau|umbau)|w (?:prze)?budowie|ve výstavbě|(?:fejlesztés|átalakítás) alatt|rakenteilla|under (?:uppbyggnad|ombyggnad)|yapım aşamasında|工事中|建设中',
);
const BACK_SOON = anyOf(
  'back (?:\\w+ ){0,2}(?:soon|shortly|later)|will be back|be right back|(?:check|come) back|try again (?:later|in)|available (?:again|soon)',
  '(?:bald|gleich|in kürze) (?:wieder|zurück)|später (?:wieder|noch|erneut)|de retour|revenez|revien[st]|réessayer',
  'v[ou]e?lv\\w+ (?:pronto|más tarde|en)|volt\\w+ (?:em breve|mais tarde|logo|já)|torn\\S+ (?:presto|subito|più tardi)|riprova',
  '(?:snel|zo|binnenkort|later) (?:weer )?terug|snart till?ba[kg]|till?ba[kg][ae] (?:snart|senare)|wr[óa]c\\S+ (?:wkrótce|później)',
  'скоро верн|зайдите позже|попробуйте позже|しばらくお待ち|稍[后後]|잠시 후',
  'hamarosan|(?:vissza|újra) később|később (?:újra|vissza)|pala\\S+ (?:pian|asiaan|myöhemmin)|myöhemmin uudel|brzy (?:zpět|vrát)|(?:to|se) (?:prosím )?později',
  'revenim|reveniți|σύντομα|yakında|segera kembali|repassez|à (?:très )?bientôt',
);
/** How many a small homepage says goodbye, or promises more. */
const FAREWELL = /(?:come|check) back(?! later| in\b)|bientôt|hamarosan(?! vissza)|σύντομα|yakında/i;
/** What the plugins that close a site leave in its markup, in any language. */
const CLOSED_MARKUP =
  /<body[^<>]{0,200}["' ]maintenance(?:-mode|-page)?["' ]|\/plugins\/(?:wp-)?maintenance(?:-mode)?\//i;
const SITE =
  /site|blog|\bweb\b|page|seite|sitio|sito|página|pagina|sida|stron|сайт|サイト|网站|網站|사이트|oldal|honlap|sivu|stránk|σελίδ|ιστότοπ|situs|موقع|אתר|เว็บ/i;
/** Maintenance is also a trade. */
const JOB = anyOf(
  'engineer|ing[eé]ni|engenheir|technici[ae]n|\\bt[eé]cnic[oa] (?:de|di|e[nm])\\b|m[eé]ch?[aá]nic|manager|speciali[sz]|especialista|responsable|\\bjefe',
  'mérnök|insinööri|architec|arquitec|conduct(?:eur|rice)|expert',
  '\\bI work(?:ed)? in\\b',
);
const NOTICE_TALK = anyOf(
  ...[CLOSED.source, BACK_SOON.source, SITE.source],
  'sorry|apolog|thank|patien|inconvenien|updat|upgrad|improv|chang|cambi|änder|umbau|travaux|©|geduld|dank|verständnis|merci|désolé|gracias|disculp|obrigad|grazie',
  'köszön|türel|elnézés|frissít|kiitos|pahoittel|päivit|děkuj|omlouv|mulțum|ευχαριστ|teşekkür|dziękuj|przepraszam|спасибо|извин',
);

export function loginWall({ title, text }: Draft, html: string, outlineOf: () => Outline): Failure | undefined {
  if (text.length > LONGEST_NOTICE || !PASSWORD_FIELD.test(html)) return undefined;
  const outline = outlineOf();
  if (!outline.hasPasswordField) return undefined;
  const saysSo = [title, ...outline.statements.slice(0, 3)].some((line) => PRIVATE.test(line));
  // People also write of privacy and passwords, but a gate speaks of the site or to its visitor.
  const isAboutOwner = (sentence: string): boolean =>
    isFirstPerson(sentence) && !SITE.test(sentence) && !TO_VISITOR.test(sentence);
  // In any language, the form's label gives the word for a password. Its ending may change in a sentence.
  const stems = outline.passwordLabel.toLowerCase().match(/(?<!\p{L})\p{L}{5}/gu) ?? [];
  const isGateTalk = (it: string): boolean =>
    GATE_TALK.test(it) || stems.some((stem) => it.toLowerCase().includes(stem));
  const sentences = ownSentences(outline).filter((it) => !isGateTalk(it) || isAboutOwner(it));
  const own = weightOf(sentences.join(''));
  if (weightOf(sentences.filter(isAboutOwner).join('')) > 2 * MAX_OWN_TEXT.oneClue) return undefined;
  // A form that asks for no name is not for members or the owner, but for every visitor.
  const isSure = saysSo || (!outline.hasNameField && !sentences.some(isAboutOwner));
  // A theme's menu may stand around the form, but then there must be nothing else.
  const isWall = hasSections(outline) ? saysSo && own === 0 : own <= MAX_OWN_TEXT[isSure ? 'twoClues' : 'oneClue'];
  return isWall ? rejected('login-wall', 'a password form') : undefined;
}

/** A temporary failure, like the 503 that the server should have sent. Owners write these too, so "I" proves nothing. */
export function maintenanceNotice({ title, text }: Draft, html: string, outlineOf: () => Outline): Failure | undefined {
  const whole = `${title}\n${text}`;
  if (text.length > LONGEST_NOTICE) return undefined;
  const parts = [...title.split(TITLE_SEPARATOR), ...text.split('\n')];
  const isMarked = CLOSED_MARKUP.test(html);
  if (!isMarked && !parts.some((line) => CLOSED.test(line) || BACK_SOON.test(line))) return undefined;

  const outline = outlineOf();
  const lines = [...title.split(TITLE_SEPARATOR), ...outline.statements];
  const isHeadline = (line: string): boolean => weightOf(line) <= 40;
  const closed = lines.find((line) => CLOSED.test(line) && ((isHeadline(line) && !JOB.test(line)) || SITE.test(line)));
  const backSoon = lines.find((line) => BACK_SOON.test(line));
  const isAway = backSoon && !FAREWELL.test(backSoon) && (isHeadline(backSoon) || SITE.test(whole));
  const clue = closed ?? (isAway ? backSoon : undefined) ?? (isMarked ? 'the markup of maintenance mode' : undefined);
  if (clue === undefined || hasSections(outline)) return undefined;
  const own = weightOf(ownSentences(outline, NOTICE_TALK).join(''));
  const limit = isMarked
    ? MAX_OWN_TEXT.twoClues
    : closed === undefined
      ? 0
      : MAX_OWN_TEXT[backSoon ? 'twoClues' : 'oneClue'];
  return own <= limit ? deferred('server-error', `a notice: ${cut(clue, 100)}`) : undefined;
}
