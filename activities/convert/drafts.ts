// A batch's fetched bodies are staged in Postgres. Their drafts are kept only in memory, and made again if need be.
import type { Db } from '../../db/connection/database.ts';
import { MAX_PAYLOAD_BYTES, payloadSizes, readPayloads } from '../../db/queue/batch-items.ts';
import { isApprovedRecheck } from '../../db/rechecks/stored-pages.ts';
import { GUESSES } from '../../db/sites/lapses.ts';
import type { ResponseFacts } from '../fetch/results.ts';
import { chunksByWeight } from '../runtime/chunks.ts';
import { Handover } from '../runtime/handover.ts';
import { Limiter } from '../runtime/limiter.ts';
import type { StageResults } from '../stage-results.ts';
import type { Converter } from './converter.ts';
import type { Conversion, Draft } from './page.ts';

type Item = { id: number; stageResults: StageResults };

// A body that does not fit is only read back, but a draft must be made again. These are two or three batches' drafts.
const MAX_KEPT_BYTES = { bodies: 32 * 1024 * 1024, drafts: 64 * 1024 * 1024 };
const PAGES_AT_ONCE = 64;
// A limit over all batches, which bounds memory. While one chunk is converted, others are read.
const CHUNKS_AT_ONCE = 3;

/** Roughly. */
const bytesOf = ({ text, links }: Draft): number => 8_000 + 2 * text.length + 100 * links.length;

export class Drafts {
  /** The fetch leaves its bodies here, which saves reading them back. */
  readonly bodies = new Handover<Uint8Array>(MAX_KEPT_BYTES.bodies, (body) => body.buffer.byteLength);
  readonly #drafts = new Handover<Draft>(MAX_KEPT_BYTES.drafts, bytesOf);
  readonly #chunks = new Limiter(CHUNKS_AT_ONCE);
  readonly #db: Db;
  readonly #converter: Converter;

  constructor(db: Db, converter: Converter) {
    this.#db = db;
    this.#converter = converter;
  }

  /** Converts items, and keeps their drafts for `take`. The result of one whose body is gone is missing. */
  async make(items: Item[]): Promise<Map<number, Conversion<undefined>>> {
    const results = new Map<number, Conversion<undefined>>();
    await this.#convert(items, (item, result) => {
      if (result.kind === 'page') this.#drafts.keep(item, result.page);
      results.set(item.id, result.kind === 'page' ? { kind: 'page', page: undefined } : result);
    });
    return results;
  }

  /** The drafts of converted items, by id. */
  async take(items: Item[]): Promise<Map<number, Draft>> {
    const { found: drafts, missing } = this.#drafts.take(items);
    await this.#convert(missing, ({ id }, result) => result.kind === 'page' && drafts.set(id, result.page), true);
    return drafts;
  }

  /** By id, from memory or else from Postgres. */
  async takeBodies(items: Item[]): Promise<Map<number, Uint8Array>> {
    const { found, missing } = this.bodies.take(items);
    return new Map([...found, ...(await readPayloads(this.#db, missing))]);
  }

  async #convert(
    items: Item[],
    receive: (item: Item, result: Conversion<Draft>) => unknown,
    isUrgent = false,
  ): Promise<void> {
    const notKept = items.filter((item) => !this.bodies.has(item));
    const sizes = await payloadSizes(this.#db, notKept);
    const convertChunk = async (chunk: Item[]): Promise<void> => {
      const bodies = await this.takeBodies(chunk);
      const conversions = chunk.map(async (item) => {
        const body = bodies.get(item.id);
        if (body) receive(item, await this.#draft(item, body));
      });
      await Promise.all(conversions);
    };
    // Queued together, so that batches are converted in turn, and few have drafts in memory at once.
    const chunks = chunksByWeight(items, ({ id }) => sizes.get(id) ?? 0, MAX_PAYLOAD_BYTES, PAGES_AT_ONCE);
    await Promise.all(chunks.map((chunk) => this.#chunks.run(() => convertChunk(chunk), isUrgent)));
  }

  /** Few pages meet a guess, so only for those is the operator's decision looked up. */
  async #draft({ id, stageResults }: Item, body: Uint8Array): Promise<Conversion<Draft>> {
    const response = stageResults.response as ResponseFacts;
    const result = await this.#converter.draft(response, body);
    const isOverruled =
      result.kind === 'rejected' && GUESSES.includes(result.reason) && (await isApprovedRecheck(this.#db, id));
    return isOverruled ? this.#converter.draft(response, body, true) : result;
  }
}
