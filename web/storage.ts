/** The tab's storage may be full or forbidden. What would have been kept in it then lasts until a reload. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
