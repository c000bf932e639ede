// A lock is a listening socket: the kernel frees it when its holder dies, so `kill -9` and reused
// process ids leave nothing stale behind.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const hasAbstractSockets = process.platform === 'linux';

/**
 * @param {string} folder An existing folder.
 * @param {string} purpose
 * @returns {string}
 */
export function lockAddress(folder, purpose) {
  const digest = createHash('sha256').update(realpathSync(folder)).digest('hex').slice(0, 24);
  const name = `homescroll-${purpose}-${digest}`;
  // Padded because Node versions disagree on whether an abstract name includes its trailing zeros.
  return hasAbstractSockets ? `\0${name}`.padEnd(107, '-') : join(tmpdir(), name);
}

/**
 * @param {string} address
 * @returns {Promise<import('node:net').Socket | undefined>} A connection to the holder, if there is one.
 */
export async function connectToHolder(address) {
  const socket = connect(address);
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

/**
 * @param {string} address
 * @returns {Promise<import('node:net').Server | undefined>} The lock, to be closed, unless another process holds it.
 */
export async function tryLock(address) {
  if (!hasAbstractSockets) {
    const holder = await connectToHolder(address);
    holder?.destroy();
    if (holder) return undefined;
    rmSync(address, { force: true });
  }
  const server = createServer().listen(address);
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}

/**
 * @template T
 * @param {string} address
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(address, work) {
  let lock = await tryLock(address);
  while (!lock) {
    await sleep(200);
    lock = await tryLock(address);
  }
  try {
    return await work();
  } finally {
    lock.close();
  }
}
