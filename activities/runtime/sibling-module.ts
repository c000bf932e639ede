import { extname } from 'node:path';

/** The module `name` beside `moduleUrl`, whether that is running as source or compiled. */
export const siblingModule = (moduleUrl: string, name: string): URL => new URL(name + extname(moduleUrl), moduleUrl);
