// A list named on the command line: a path, an http(s) URL, or "-" for standard input.
import { basename } from 'node:path';
import { openList } from '../activities/candidates/open-list.ts';

export interface List {
  name: string;
  bytes: AsyncIterable<Uint8Array>;
}

export function openListArgument(argument: string): AsyncIterable<Uint8Array> {
  return argument === '-' ? process.stdin : openList(argument);
}

/** Opens the list at once, so that a wrong name is reported before any service has been started. */
export async function listNamed(argument: string): Promise<List> {
  const rest = openListArgument(argument)[Symbol.asyncIterator]();
  const first = await rest.next();
  async function* bytes(): AsyncIterable<Uint8Array> {
    if (!first.done) yield first.value;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { name: argument === '-' ? 'stdin' : basename(argument.replace(/\?.*/s, '')) || 'list', bytes: bytes() };
}
