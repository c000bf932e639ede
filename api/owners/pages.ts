import { Router } from 'express';
import type { ApiParts } from '../app.ts';

/** The public pages for site owners, under /crawler. */
export function ownerPages(_parts: ApiParts): Router {
  return Router();
}
