import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Failure } from '../outcome.ts';
import { isLoopback } from './address-policy.ts';
import type { NameServers } from './name-servers.ts';
import { type Postponed, postponed, type Setback } from './results.ts';

export interface Endpoint {
  address: string;
  port: number;
}

const RESOLVER_DOWN = 'The DNS resolver is not answering; check the network and HOMESCROLL_DNS_SERVERS.';
const RESOLVER_DENIES = 'The DNS resolver denies names that exist; check the network and HOMESCROLL_DNS_SERVERS.';
const NETWORK_DOWN = 'No site can be reached from this machine; check its network and firewall.';

const WITNESSES = 3;
// With nothing known to work, this many different servers must fail before the fault is taken to be ours.
const SUSPICIOUS_FAILURES = 5;
const OUTAGE_MS = 3_000;
const PROBE_TIMEOUT_MS = 4_000;

/**
 * Tells a dead site from our own dead network. A failure stands if something else has worked since that attempt began.
 * If nothing has, witnesses that worked before are asked, so no outside host has to be named for the purpose.
 */
export class Connectivity {
  readonly #nameServers: NameServers;
  readonly #earlierEndpoints: () => Promise<Endpoint[]>;
  readonly #resolving = new Evidence<string>();
  readonly #answering = new Evidence<never>();
  readonly #connecting = new Evidence<Endpoint>();
  readonly #failedAddresses = new Set<string>();
  #outage = { message: '', until: 0 };

  /** `earlierEndpoints` gives witnesses from before this worker started. */
  constructor(nameServers: NameServers, earlierEndpoints: () => Promise<Endpoint[]>) {
    this.#nameServers = nameServers;
    this.#earlierEndpoints = earlierEndpoints;
  }

  /** For a moment after an outage is seen, waiting work is put off without being tried. */
  get outage(): Postponed | undefined {
    return performance.now() < this.#outage.until ? postponed(OUTAGE_MS, this.#outage.message) : undefined;
  }

  resolved(name: string): void {
    this.#resolving.record(name, name);
  }

  connected(endpoint: Endpoint): void {
    this.#connecting.record(endpoint.address, endpoint);
  }

  async confirmDnsFailure(failure: Failure, name: string, began: number): Promise<Setback> {
    if (failure.reason === 'no-such-host') {
      const works = await this.#resolving.worksSince(began, async (names) => {
        return names.length < WITNESSES || anyOf(names, async (it) => (await this.#ask(it)) === 'resolved');
      });
      return works ? failure : this.declareOutage(RESOLVER_DENIES);
    }
    // Names that nobody has cached, so that a resolver which has lost its own connection cannot answer.
    const probes = ['com', name.split('.').at(-1)].map((tld) => `probe-${randomUUID()}.${tld}`);
    const works = await this.#answering.worksSince(began, () =>
      anyOf(probes, async (it) => (await this.#ask(it)) !== 'deferred'),
    );
    return works ? failure : this.declareOutage(RESOLVER_DOWN);
  }

  async confirmConnectFailure(failure: Failure, { address }: Endpoint, began: number): Promise<Setback> {
    // No network stands between us and our own kernel's refusal.
    if (failure.reason === 'connection-refused' && isLoopback(address)) return failure;
    if (this.#failedAddresses.size < SUSPICIOUS_FAILURES) this.#failedAddresses.add(address);
    const works = await this.#connecting.worksSince(began, async (recent) => {
      if (await anyOf(recent.length > 0 ? recent : await this.#earlierEndpoints(), accepts)) return true;
      return recent.length < WITNESSES && this.#failedAddresses.size < SUSPICIOUS_FAILURES;
    });
    return works ? failure : this.declareOutage(NETWORK_DOWN);
  }

  declareOutage(message: string): Postponed {
    this.#outage = { message, until: performance.now() + OUTAGE_MS };
    return postponed(OUTAGE_MS, message);
  }

  async #ask(name: string): Promise<string> {
    return (await this.#nameServers.resolve(name)).kind;
  }
}

/** When one thing last worked, and for whom. */
class Evidence<Witness> {
  readonly #witnesses = new Map<string, Witness>();
  #workedAt = -1;
  #probe = { began: -1, works: Promise.resolve(true) };

  record(key: string, witness: Witness): void {
    this.#workedAt = performance.now();
    this.#witnesses.delete(key);
    this.#witnesses.set(key, witness);
    if (this.#witnesses.size > WITNESSES) this.#witnesses.delete(this.#witnesses.keys().next().value as string);
  }

  /** Failures that overlap in time share one probe. */
  async worksSince(began: number, probe: (witnesses: Witness[]) => Promise<boolean>): Promise<boolean> {
    if (this.#workedAt >= began) return true;
    if (this.#probe.began < began)
      this.#probe = { began: performance.now(), works: probe([...this.#witnesses.values()]) };
    return (await this.#probe.works) || this.#workedAt >= began;
  }
}

function anyOf<T>(items: T[], test: (item: T) => Promise<boolean>): Promise<boolean> {
  return Promise.any(items.map(async (item) => (await test(item)) || Promise.reject())).catch(() => false);
}

async function accepts({ address, port }: Endpoint): Promise<boolean> {
  const socket = connect({ host: address, port });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
