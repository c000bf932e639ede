import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Homescroll } from '../support/homescroll.ts';

/** The settings of a machine that has no tools folder, and nothing on its PATH but `programs`. */
export function bareMachine({ folder }: Homescroll, programs: Record<string, string> = {}) {
  const PATH = join(folder, 'bin');
  mkdirSync(PATH, { recursive: true });
  // Where there is no /proc, processes are told apart by `ps`.
  for (const [name, path] of Object.entries({ ps: '/bin/ps', ...programs })) symlinkSync(path, join(PATH, name));
  return { PATH, HOMESCROLL_TOOLS_DIR: join(folder, 'tools') };
}
