// What commands and the supervisor say to each other, a line of JSON at a time. It holds no secret.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockAddress } from '../launcher/lock.js';
import type { PortChoice } from '../settings/services.ts';
import { LOOPBACK } from './ports.ts';

export type ServiceRequest = { service: 'postgres' } | { service: 'temporal'; ports: PortChoice[] };

export type ServiceReply = { ports: number[] } | { problem: string };

/** Both the data folder's lock and the way to reach its holder. */
export const supervisorAddress = (dataFolder: string): string => lockAddress(dataFolder, 'services');

export const postgresPasswordFile = (dataFolder: string): string => join(dataFolder, 'postgres.password');

export function postgresUrl(dataFolder: string, port: number): string {
  const password = readFileSync(postgresPasswordFile(dataFolder), 'utf8').trim();
  return `postgres://homescroll:${password}@${LOOPBACK}:${port}/postgres?sslmode=disable`;
}
