// Servers that leave out intermediate certificates, through `homescroll inspect`.
import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { issueCertificate } from '../support/certificates.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { personalPage } from '../support/pages.ts';
import { startWeb, type Web } from '../support/web.ts';
import { startCaseServer } from './case-server.ts';

const homescroll = createHomescroll();
const results: Record<string, object> = {};
let web: Web;
afterAll(() => homescroll.dispose());

beforeAll(async () => {
  web = await startWeb();
  web.dns.answer = (name) => [name === 'inner.test' ? '127.0.0.2' : '127.0.0.1'];
  const { folder } = homescroll;
  const at = (file: string) => web.url('authority', `/${file}`);
  const publish = (file: string, bytes: Buffer) =>
    web.routes.set(`authority.test/${file}`, (_, response) => response.end(bytes));
  const authority = (name: string, options = {}) => {
    const made = issueCertificate(folder, name, options);
    publish(name, new X509Certificate(made.cert).raw);
    return made;
  };

  const root = authority('root');
  publish('pem', authority('middle', { issuer: 'root' }).cert);
  publish(
    'p7c',
    execFileSync('openssl', 'crl2pkcs7 -nocrl -certfile root.pem -certfile middle.pem -outform DER'.split(' '), {
      cwd: folder,
    }),
  );
  authority('lower', { issuer: 'middle', issuerUrl: at('middle') });
  authority('stranger');
  authority('strangers-middle', { issuer: 'stranger', issuerUrl: at('stranger') });
  authority('site', { issuer: 'root', hosts: ['other.test'] });
  web.routes.set('authority.test/busy', (_, response) => response.writeHead(503).end());

  const leaves = {
    der: ['middle', at('middle')],
    again: ['middle', at('middle')],
    pem: ['middle', at('pem')],
    bundle: ['middle', at('p7c')],
    deep: ['lower', at('lower')],
    misnamed: ['middle', at('middle'), 'other.test'],
    unknown: ['strangers-middle', at('strangers-middle')],
    selfmade: ['stranger', at('stranger')],
    mismatched: ['stranger', at('middle')],
    forged: ['site', at('site')],
    junk: ['middle', at('page')],
    inner: ['middle', web.url('inner', '/middle')],
    busy: ['middle', at('busy')],
  };
  const page = { '/': { status: 200, headers: [], body: personalPage('here') } };
  const servers = await Promise.all(
    Object.entries(leaves).map(([name, [issuer, issuerUrl, host = `${name}.test`]]) =>
      startCaseServer(issueCertificate(folder, name, { hosts: [host], issuer, issuerUrl }), { [`${name}.test`]: page }),
    ),
  );
  const urls = Object.keys(leaves).map((name, n) => `https://${name}.test:${servers[n].port}/`);
  const env = { ...web.env, HOMESCROLL_ALLOW_NETS: '127.0.0.1', NODE_EXTRA_CA_CERTS: root.path };
  const lines = await homescroll.json(['inspect', '--json', ...urls], { env });
  for (const [n, name] of Object.keys(leaves).entries()) results[name] = lines[n];
  for (const server of [web, ...servers]) server.close();
});

test.for(['der', 'again', 'pem', 'bundle', 'deep'])("a chain is completed from the issuer's address: %s", (name) => {
  expect(results[name]).toMatchObject({ outcome: 'page', finalUrl: expect.stringMatching(/^https:/) });
});

test('an issuer is fetched once for all its sites', () => {
  expect(web.requests.filter(({ path }) => path === '/middle')).toHaveLength(1);
});

test.for([
  ['misnamed', 'tls'],
  ['forged', 'tls-chain'],
  ['unknown', 'tls-chain'],
  ['selfmade', 'tls-chain'],
  ['mismatched', 'tls-chain'],
  ['junk', 'tls-chain'],
  ['inner', 'tls-chain'],
])('a certificate that is %s is still refused, as %s', ([name, reason]) => {
  expect(results[name]).toMatchObject({ outcome: 'rejected', reason });
});

test('an authority that is away for now costs the site only an attempt', () => {
  expect(results.busy).toMatchObject({ outcome: 'deferred', reason: 'tls-chain' });
});
