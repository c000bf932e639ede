// Finds the programs that homescroll runs, and fetches missing ones from conda-forge.
import { execFileSync } from 'node:child_process';
import { accessSync, constants, existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { runStep } from './child.js';
import { createFolder, toolsFolder } from './folders.js';
import { lockAddress, withLock } from './lock.js';
import { UserError } from './user-error.js';

/**
 * @typedef {object} Program
 * @property {string} title
 * @property {string} command
 * @property {string[]} condaPackages
 * @property {(path: string) => boolean} [suits] Whether a copy found on PATH will do.
 * @property {string} [alternative] A way to do without the program, for the message when it is missing.
 */

/**
 * @param {string} command
 * @returns {string[]}
 */
export function findOnPath(command) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, command)).filter(isExecutable);
}

/**
 * @param {string} path
 * @returns {number} NaN if the program does not run.
 */
export function majorVersion(path) {
  try {
    return Number(/\d+/.exec(execFileSync(path, ['--version'], { encoding: 'utf8', stdio: 'pipe' }))?.[0]);
  } catch {
    return Number.NaN;
  }
}

/**
 * @param {Program} program
 * @returns {Promise<string>} The program's path: in the tools folder, on PATH, or newly installed.
 */
export async function provide(program) {
  const prefix = join(toolsFolder(), program.command);
  const installedPath = join(prefix, 'bin', program.command);
  // Written last, so that an interrupted install is done again.
  const marker = join(prefix, '.complete');
  const isInstalled = () => existsSync(marker) && isExecutable(installedPath);
  if (isInstalled()) return installedPath;

  const onPath = findOnPath(program.command).find(program.suits ?? (() => true));
  if (onPath) return onPath;

  const [conda] = ['micromamba', 'mamba', 'conda'].flatMap(findOnPath);
  if (!conda) {
    const alternative = program.alternative ? `, or ${program.alternative}` : '';
    throw new UserError(
      `${program.title} was not found; install it, or put micromamba on PATH so that homescroll can fetch it${alternative}.`,
    );
  }

  createFolder(toolsFolder(), 'HOMESCROLL_TOOLS_DIR');
  await withLock(lockAddress(toolsFolder(), 'tools'), async () => {
    if (isInstalled()) return;
    rmSync(prefix, { recursive: true, force: true });
    // Postgres may run as another user, who has to be able to read it.
    const umask = process.umask(0o022);
    const create = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
    await runStep(`Fetching ${program.title} from conda-forge`, [conda, ...create, ...program.condaPackages]);
    if (!isExecutable(installedPath)) throw new UserError(`${conda} left no ${installedPath}; run the command again.`);
    writeFileSync(marker, '');
    process.umask(umask);
  });
  return installedPath;
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
