import { LRUCache } from 'lru-cache';
import { rejected } from '../outcome.ts';
import { Gate } from '../runtime/gate.ts';
import { mayDial, type Network } from './address-policy.ts';
import type { Connectivity } from './connectivity.ts';
import { literalAddress, type NameServers, type Resolution } from './name-servers.ts';
import type { Postponed } from './results.ts';

export interface AddressBookOptions {
  nameServers: NameServers;
  connectivity: Connectivity;
  allowedNetworks: Network[];
  lookupsInFlight: number;
}

type Lookup = Resolution | Postponed;

/** The only source of addresses to dial, so that neither a redirect nor a second DNS answer gets past the policy. */
export class AddressBook {
  readonly #options: AddressBookOptions;
  readonly #lookups: Gate;
  readonly #cache = new LRUCache<string, Promise<Lookup>>({ max: 20_000, ttl: 5 * 60_000 });

  constructor(options: AddressBookOptions) {
    this.#options = options;
    this.#lookups = new Gate(options.lookupsInFlight);
  }

  async find(hostname: string, urgent: boolean): Promise<Lookup> {
    const literal = literalAddress(hostname);
    if (literal) return this.#dialable([literal]);

    const cached = this.#cache.get(hostname);
    if (cached) return cached;
    const lookup = this.#lookups.run(() => this.#resolve(hostname), urgent);
    this.#cache.set(hostname, lookup);
    const result = await lookup;
    if (result.kind === 'deferred' || result.kind === 'postponed') this.#cache.delete(hostname);
    return result;
  }

  async #resolve(hostname: string): Promise<Lookup> {
    const { nameServers, connectivity } = this.#options;
    const { outage } = connectivity;
    if (outage) return outage;
    const began = performance.now();
    const resolution = await nameServers.resolve(hostname);
    if (resolution.kind !== 'resolved') return connectivity.confirmDnsFailure(resolution, hostname, began);
    connectivity.resolved(hostname);
    return this.#dialable(resolution.addresses);
  }

  #dialable(all: string[]): Resolution {
    const addresses = all.filter((address) => mayDial(address, this.#options.allowedNetworks));
    if (addresses.length > 0) return { kind: 'resolved', addresses };
    return rejected('private-address', `${all.join(', ')} is outside HOMESCROLL_ALLOW_NETS`);
  }
}
