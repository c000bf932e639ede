import { expect, test } from 'vitest';
import { DomainRules } from '../../activities/classify/rules/domain-rules.ts';

const ruledOut = (rules: DomainRules, list: string) =>
  list.split(/\s+/).filter((address) => rules.ruleOut(`https://${address}`));

test('profiles, code hosts, shorteners, shops and big media are ruled out', () => {
  const list = `twitter.com/ann mobile.twitter.com/ann X.COM./ann de.linkedin.com/in/ann www.github.com/ann git.sr.ht/~ann
    medium.com/@ann bit.ly/x www.amazon.co.uk/dp/1 smile.amazon.de ann.etsy.com ann.myshopify.com edition.cnn.com
    scholar.google.com.br/citations www.google.de/search mastodon.social/@ann`;
  expect(ruledOut(new DomainRules(), list)).toEqual(list.split(/\s+/));
  expect(new DomainRules().ruleOut('https://github.com/ann')).toMatchObject({
    reason: 'domain-rule',
    detail: 'code host: github.com',
  });
});

test('personal sites on shared hosts, and names that only look alike, stay in', () => {
  const list = `ann.github.io ann.gitlab.io ann.bearblog.dev ann.substack.com ann.medium.com ann.wordpress.com ann.itch.io
    ann.tumblr.com ann.blogspot.com ann.neocities.org tilde.club/~ann cs.example.edu/~ann/ microsoft.com/%7Eann
    sites.google.com/view/ann www.microsoft.com/en-us/research/people/ann box.com.example.org annex.com amazon.blog
    twitter.com.ann.net ann.example/github.com 192.0.2.1 [2001:db8::1]`;
  expect(ruledOut(new DomainRules(), list)).toEqual([]);
});

test("an operator's rules come first, and the most specific wins", () => {
  const rules = new DomainRules(`# Mine\r
    [spam]\r
    *.farm.test !ann.farm.test  # but for Ann
    https://www.Bücher.test/Läden/ wiki.test/user:* *.zip
    !linktr.ee`);
  const out = 'farm.test a.b.farm.test/~bo xn--bcher-kva.test/läden/1 wiki.test/User:Ann files.zip github.com/ann';
  expect(ruledOut(rules, `${out} ann.farm.test bücher.test/lädenhüter wiki.test linktr.ee/ann`)).toEqual(
    out.split(' '),
  );
  expect(rules.ruleOut('https://farm.test')?.detail).toBe('spam: *.farm.test');
  expect(rules.version).not.toBe(new DomainRules().version);
});

test.each(['*', 'example', 'a.test,b.test', 'ex*mple.com', 'a.test:8080', '/path', 'a..test', '[open'])(
  '%s is refused with its line',
  (text) => expect(() => new DomainRules(`ok.test\n${text}`)).toThrow(`line 2 has ${JSON.stringify(text)}`),
);
