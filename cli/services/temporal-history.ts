import { existsSync, rmSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';

// A file with no row in any of these has never served a workflow.
const TABLES = ['namespaces', 'executions', 'history_node'];

/**
 * Temporal makes its tables only if its file does not exist, so a first start that is killed leaves a file that it
 * can never use. This removes such a file, and no other.
 */
export function removeUnfinishedHistory(file: string): void {
  if (!existsSync(file) || !isEmpty(file)) return;
  // The file itself goes last, so that an interruption leaves no log for a new one to take as its own.
  for (const suffix of ['-journal', '-wal', '-shm', '']) rmSync(file + suffix, { force: true });
}

function isEmpty(file: string): boolean {
  try {
    using history = new DatabaseSync(file);
    const hasTable = history.prepare('select 1 from sqlite_master where name = ?');
    return !TABLES.some((table) => hasTable.get(table) && history.prepare(`select 1 from ${table} limit 1`).get());
  } catch {
    // Damaged, locked or on a full disk, it may hold history. Temporal will say what is wrong with it.
    return false;
  }
}
