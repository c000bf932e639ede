import { Resolver } from 'node:dns/promises';
import { isIP } from 'node:net';
import { deferred, type Failure, rejected } from '../../outcome.ts';

export type Resolution = { kind: 'resolved'; addresses: string[] } | Failure;

const DEADLINE_MS = 8_000;

/** Asks over the network, never through `dns.lookup`, whose few threads fill up with dead domains. */
export class NameServers {
  // c-ares cuts its first timeout to 250 ms once a resolver has been quick, so slow names need many tries.
  readonly #resolver = new Resolver({ timeout: 1_000, tries: 6, maxTimeout: 2_000 });

  /** With no `servers`, uses the system's. */
  constructor(servers: string[]) {
    if (servers.length > 0) this.#resolver.setServers(servers);
  }

  resolve(name: string): Promise<Resolution> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(deferred('dns-failure', 'ETIMEOUT')), DEADLINE_MS).unref();
      void this.#query(name).then((resolution) => {
        clearTimeout(timer);
        resolve(resolution);
      });
    });
  }

  close(): void {
    this.#resolver.cancel();
  }

  async #query(name: string): Promise<Resolution> {
    try {
      // IPv6 is asked for only when there is no IPv4 address, which halves the queries.
      const addresses: string[] = await this.#resolver.resolve4(name).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENODATA') throw error;
        return [];
      });
      if (addresses.length === 0) addresses.push(...(await this.#resolver.resolve6(name)));
      return addresses.length > 0 ? { kind: 'resolved', addresses } : rejected('no-such-host', 'ENODATA');
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      const isFinal = ['ENOTFOUND', 'ENODATA', 'EBADNAME'].includes(code);
      return isFinal ? rejected('no-such-host', code) : deferred('dns-failure', code);
    }
  }
}

/** The address of a host that needs no name server: an IP literal, or `localhost` and its subdomains (RFC 6761). */
export function literalAddress(hostname: string): string | undefined {
  const bare = hostname.replace(/^\[|\]$/g, '');
  if (isIP(bare)) return bare;
  return /(^|\.)localhost\.?$/.test(hostname) ? '127.0.0.1' : undefined;
}
