import { fileURLToPath } from 'node:url';
import express, { Router } from 'express';

const FOLDER = fileURLToPath(new URL('../../web', import.meta.url));

/** The built browser client. */
export function clientFiles(): Router {
  const router = Router();
  // The one page that may be framed, and only by us: the client tests its way of probing sites on it.
  router.get('/probe.html', (_request, response, next) => {
    response
      .set('content-security-policy', "default-src 'none'; frame-ancestors 'self'")
      .removeHeader('x-frame-options');
    next();
  });
  router.use('/assets', express.static(`${FOLDER}/assets`, { immutable: true, maxAge: '1y' }));
  router.use(express.static(FOLDER));
  // Any other path without a file extension is one of the client's own routes.
  router.get(/^[^.]*$/, (_request, response) => response.sendFile('index.html', { root: FOLDER }));
  return router;
}
