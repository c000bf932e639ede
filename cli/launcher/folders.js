import { accessSync, constants, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from './user-error.js';

// Postgres will not run as root, and the user that it runs as instead cannot read root's home.
export const isRoot = process.getuid?.() === 0;

/** @returns {string} */
export function toolsFolder() {
  const { HOMESCROLL_TOOLS_DIR, XDG_CACHE_HOME } = process.env;
  const parent = isRoot ? '/var/cache' : XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(HOMESCROLL_TOOLS_DIR || join(parent, 'homescroll'));
}

/** @returns {string} */
export function dataFolder() {
  const { HOMESCROLL_DATA_DIR, XDG_DATA_HOME } = process.env;
  const parent = isRoot ? '/var/lib' : XDG_DATA_HOME || join(homedir(), '.local', 'share');
  return resolve(HOMESCROLL_DATA_DIR || join(parent, 'homescroll'));
}

/**
 * @param {string} folder
 * @param {string} setting The setting that moves this folder, named in the error.
 * @returns {void}
 */
export function createFolder(folder, setting) {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    throw new UserError(`Cannot write to ${folder} (${code}); set ${setting} to a folder that you can write to.`);
  }
}
