// What commands and the supervisor say to each other, a line of JSON at a time. It holds no secret.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockAddress } from '../launcher/lock.js';
import type { PortChoice } from '../settings/services.ts';
import { LOOPBACK } from './ports.ts';

export type ServiceRequest = { service: 'postgres' } | { service: 'temporal'; ports: PortChoice[] };

export type ServiceReply = { ports: number[] } | { problem: string };

/** Both the data folder's lock and the way to reach its holder. */
export const supervisorAddress = (dataFolder: string): string => lockAddress(dataFolder, 'services');

const passwordFile = (dataFolder: string): string => join(dataFolder, 'postgres.password');

/** Any local user can reach a loopback port, so the database has a password. */
export function createPassword(dataFolder: string): string {
  const password = randomBytes(24).toString('hex');
  writeFileSync(passwordFile(dataFolder), password, { mode: 0o600 });
  return password;
}

export const readPassword = (dataFolder: string): string => readFileSync(passwordFile(dataFolder), 'utf8').trim();

export function postgresUrl(dataFolder: string, port: number): string {
  return `postgres://homescroll:${readPassword(dataFolder)}@${LOOPBACK}:${port}/postgres?sslmode=disable`;
}
