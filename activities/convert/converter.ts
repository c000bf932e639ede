import { availableParallelism } from 'node:os';
import type { FeedPosts } from '../feeds/read-posts.ts';
import type { ResponseFacts } from '../fetch/results.ts';
import type { Failure } from '../outcome.ts';
import type { OwnerDirective } from '../owners/directives.ts';
import { GuardedPool } from '../runtime/guarded-pool.ts';
import { siblingModule } from '../runtime/sibling-module.ts';
import type { PageLinks } from './link-page.ts';
import { finished } from './markdown.ts';
import type { Conversion, Draft } from './page.ts';

type DirectiveTask = 'directiveInRobots' | 'directiveInPage';

// The main thread and the fetcher's thread are busy too, and four converters keep up with them.
const THREADS = Math.min(Math.max(availableParallelism() - 2, 1), 4);
// Enough that a thread never waits for the main one to hand it the next page.
const PAGES_PER_THREAD = 8;
const HANG_MS = 20_000;

/** Converts pages off the main thread, where a slow one would delay timers and heartbeats. */
export class Converter {
  readonly #threads = new GuardedPool({
    module: siblingModule(import.meta.url, 'thread'),
    threads: THREADS,
    concurrency: THREADS * PAGES_PER_THREAD,
    hangMs: HANG_MS,
  });

  draft(response: ResponseFacts, body: Uint8Array, isApproved?: boolean): Promise<Conversion<Draft>> {
    return this.#threads.run<Conversion<Draft>>('draftPage', { ...response, body, isApproved });
  }

  async convert(response: ResponseFacts, body: Uint8Array): Promise<Conversion> {
    return finished(await this.draft(response, body));
  }

  readLinks(response: ResponseFacts, body: Uint8Array): Promise<PageLinks | Failure> {
    return this.#threads.run<PageLinks | Failure>('readLinkPage', { ...response, body });
  }

  /** Undefined if it is not a feed. */
  readPosts(response: ResponseFacts, body: Uint8Array, siteUrl: string): Promise<FeedPosts | Failure | undefined> {
    return this.#threads.run<FeedPosts | undefined>('readPosts', { ...response, body, siteUrl });
  }

  /** None, if the feed crashes or hangs the thread. */
  async readFeedAuthors(response: ResponseFacts, body: Uint8Array): Promise<string[]> {
    const authors = await this.#threads.run<string[]>('readFeedAuthors', { ...response, body });
    return Array.isArray(authors) ? authors : [];
  }

  /** What an owner asks in a robots.txt or a page. Nothing, if the file crashes or hangs the thread. */
  async readDirective(task: DirectiveTask, input: object): Promise<OwnerDirective | undefined> {
    const directive = await this.#threads.run<OwnerDirective | undefined>(task, input);
    return typeof directive === 'string' ? directive : undefined;
  }

  close(): Promise<void> {
    return this.#threads.close();
  }
}
