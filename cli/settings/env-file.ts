import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseEnv } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { UserError } from '../launcher/user-error.js';

// From dist/cli/settings/.
const OWN_FILE = fileURLToPath(new URL('../../../.env', import.meta.url));
const MAX_BYTES = 2 ** 20;

/** Adds a file's settings to the environment, which wins where both have one. */
export function loadEnvFile(): void {
  const path = process.env.HOMESCROLL_ENV_FILE?.trim() || checkoutEnvFile();
  if (!path) return;
  for (const [name, value] of Object.entries(parseEnv(readText(path)))) process.env[name] ??= value;
}

/** Not the .env of any folder, whose DATABASE_URL may be another project's, for us to create tables in. */
function checkoutEnvFile(): string | undefined {
  return join(process.cwd(), '.env') === OWN_FILE && existsSync(OWN_FILE) ? OWN_FILE : undefined;
}

function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('it is larger than 1 MiB');
    const bytes = readFileSync(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UserError(`Cannot read settings from ${path} (${code ?? message}); mend it, or set HOMESCROLL_ENV_FILE.`);
  }
}
