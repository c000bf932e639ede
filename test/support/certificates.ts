import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Makes a certificate in `folder`: for `hosts`, or else for an authority. Without an `issuer` it signs itself. */
export function issueCertificate(
  folder: string,
  name: string,
  { hosts, issuer, issuerUrl }: { hosts?: string[]; issuer?: string; issuerUrl?: string } = {},
) {
  const extensions = hosts
    ? ['basicConstraints=CA:FALSE', `subjectAltName=${hosts.map((host) => `DNS:${host}`).join(',')}`]
    : ['basicConstraints=critical,CA:TRUE'];
  if (issuerUrl) extensions.push(`authorityInfoAccess=caIssuers;URI:${issuerUrl}`);
  execFileSync(
    'openssl',
    [
      ...`req -x509 -config /dev/null -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2`.split(' '),
      ...['-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.pem`],
      ...extensions.flatMap((extension) => ['-addext', extension]),
      ...(issuer ? ['-CA', `${issuer}.pem`, '-CAkey', `${issuer}.key`] : []),
    ],
    { cwd: folder, stdio: 'pipe' },
  );
  const path = join(folder, `${name}.pem`);
  return { path, cert: readFileSync(path), key: readFileSync(join(folder, `${name}.key`)) };
}
