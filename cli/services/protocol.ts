// What commands and the supervisor say to each other, a line of JSON at a time. It holds no secret.
import { lockAddress } from '../launcher/lock.js';
import type { PortChoice } from '../settings/services.ts';

export type ServiceRequest = { service: 'postgres' } | { service: 'temporal'; ports: PortChoice[] };

export type ServiceReply = { ports: number[] } | { problem: string };

/** Both the data folder's lock and the way to reach its holder. */
export const supervisorAddress = (dataFolder: string): string => lockAddress(dataFolder, 'services');
