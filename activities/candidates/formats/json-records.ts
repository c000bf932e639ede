// The shapes in which programs nest a list inside one JSON value.
import { namesOrigin } from './columns.ts';

export type Fields = Record<string, unknown>;

const MAX_DEPTH = 50;
// A webring's file gives its own address beside those of its members.
const MEMBERS = ['sites', 'websites', 'blogs', 'members'];

/** A value is one record, unless it is a wrapper such as {"sites": [...]} or a folder of bookmarks. */
export function recordsIn(value: unknown, isWanted: (name: string) => boolean, depth = 0): Fields[] {
  if (!isObject(value)) return [{ url: value }];
  if (depth > MAX_DEPTH) return [value];
  const within = (values: unknown[]): Fields[] => values.flatMap((inner) => recordsIn(inner, isWanted, depth + 1));

  const isSite = (item: unknown): boolean => isObject(item) && Object.keys(item).some(isWanted);
  const members = MEMBERS.map((name) => value[name]).find((list) => Array.isArray(list) && list.some(isSite));
  if (members) return within(members as unknown[]);
  if ('url' in value && !isIndexed(value.url)) return [value];
  if (Array.isArray(value.children)) return within(value.children);
  if (isObject(value.roots)) return within(Object.values(value.roots).filter(isObject));
  if (/^text\/x-moz-place-/.test(String(value.type))) return [];

  const fields = Object.entries(value);
  const [, indexed] = fields.find(([name, field]) => isWanted(name) && isIndexed(field)) ?? [];
  if (indexed) return Object.keys(indexed).map((index) => rowOf(fields, index));
  if (fields.some(([name, field]) => isWanted(name) && !isObject(field))) return [value];
  const lists = fields.flatMap(([name, field]) =>
    Array.isArray(field) && (isWanted(name) || field.some((item) => isObject(item) || /^https?:/.test(item)))
      ? field
      : [],
  );
  if (lists.length > 0) return within(lists);

  // As in {"id": 1, "fields": {"url": ...}}, or records keyed by name.
  const inner = fields.flatMap(([name, field]) => (!namesOrigin(name) && isSite(field) ? [field] : []));
  if (inner.length === 0 || fields.some(([name, field]) => !namesOrigin(name) && /^https?:/.test(textOf(field)))) {
    return [value];
  }
  const origin = Object.fromEntries(fields.filter(([name]) => namesOrigin(name)));
  return within(inner).map((record) => ({ ...origin, ...record }));
}

/** pandas writes a table column by column: {"url": {"0": ..., "1": ...}, "source": {"0": ...}}. */
function isIndexed(field: unknown): boolean {
  return isObject(field) && !Array.isArray(field) && /^\d+$/.test(Object.keys(field)[0] ?? '');
}

function rowOf(columns: [string, unknown][], index: string): Fields {
  return Object.fromEntries(columns.map(([name, cells]) => [name, isObject(cells) ? cells[index] : cells]));
}

const textOf = (field: unknown): string => (typeof field === 'string' ? field : '');

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}
