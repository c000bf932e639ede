// Any local user can reach a loopback port, so the data folder's own database has a password.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK } from './ports.ts';

const passwordFile = (dataFolder: string): string => join(dataFolder, 'postgres.password');

export function createPassword(dataFolder: string): string {
  const password = randomBytes(24).toString('hex');
  writeFileSync(passwordFile(dataFolder), password, { mode: 0o600 });
  return password;
}

export const readPassword = (dataFolder: string): string => readFileSync(passwordFile(dataFolder), 'utf8').trim();

export function postgresUrl(dataFolder: string, port: number): string {
  return `postgres://homescroll:${readPassword(dataFolder)}@${LOOPBACK}:${port}/postgres?sslmode=disable`;
}
