import { createHash, hash, randomUUID } from 'node:crypto';
import { type Client, WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import { inputFor } from '../../activities/sources/all/plan.ts';
import type { Source } from '../../activities/sources/source.ts';
import { crawlStatus, hasCrawlWorker } from '../../api/crawl-status.ts';
import { type CrawlHandle, startCrawl } from '../../api/temporal.ts';
import type { Db } from '../../db/connection/database.ts';
import { deleteUpload, saveUploadPart } from '../../db/harvest/uploads.ts';
import { crawlIdOf, resumeSignal, retryFailedSignal } from '../../workflows/support/messages.ts';
import type { CrawlInput } from '../../workflows/types/crawl.ts';
import { UserError } from '../launcher/user-error.js';
import type { List } from '../list-input.ts';
import { say } from '../output/terminal.ts';

export type CrawlOptions = Pick<CrawlInput, 'column' | 'tag' | 'from' | 'depth' | 'fresh' | 'limit' | 'llmBudget'>;

/** A recheck of stored sites, a retry of rejected candidates, or a reclassification of both. */
export type Recrawl = Pick<CrawlInput, 'source' | 'urls' | 'reasons' | 'due' | 'olderThanDays' | 'all'>;

export interface Targets {
  recrawl?: Recrawl;
  lists: List[];
  sources?: Source[];
  /** What is started only once those have ended. */
  afterwards?: { sources: Source[]; options: CrawlOptions };
}

/** Waits for a crawl that is being cancelled to end, which it does only while a worker runs. */
type Wait = (ended: Promise<unknown>) => Promise<unknown>;

const PART_BYTES = 1024 * 1024;
const MAX_UPLOAD_GIB = 16;

/** Starts a crawl of each list and source, or rejoins the one that is already running. */
export async function startCrawls(
  db: Db,
  client: Client,
  { lists, sources = [], recrawl }: Targets,
  options: CrawlOptions,
  wait: Wait = (ended) => ended,
): Promise<CrawlHandle[]> {
  const handles: CrawlHandle[] = [];
  const add = async ({ handle, isNew }: Started, keepsOptions = false): Promise<void> => {
    handles.push(handle);
    if (!isNew) await rejoin(db, client, handle, options.llmBudget, keepsOptions);
  };
  for (const source of sources) {
    const { from, depth, fresh, limit } = inputFor(source, options);
    await add(await startSource(client, source, options, wait), Boolean(from || depth || fresh || limit));
  }
  for (const list of lists) await add(await startList(db, client, list, options, wait));
  if (recrawl) {
    const started = await startRecrawl(client, recrawl, options, wait);
    await add(started, started.handle.workflowId === crawlIdOf(recrawl.source));
  }
  return handles;
}

async function rejoin(
  db: Db,
  client: Client,
  handle: CrawlHandle,
  llmBudget: number | undefined,
  keepsOptions: boolean,
): Promise<void> {
  const { workflowId } = handle;
  // Running the command again retries failed shards. The signals fail if the crawl has just finished, which is fine.
  if (llmBudget !== undefined) await handle.signal(resumeSignal, { llmBudget }).catch(() => {});
  await handle.signal(retryFailedSignal).catch(() => {});
  const { state } = await crawlStatus(db, client, { workflowId, hasWorker: await hasCrawlWorker(db) });
  say(`Rejoining ${workflowId}, which is ${state === 'paused' || state === 'cancelling' ? state : 'already running'}.`);
  if (keepsOptions)
    say(`It keeps the options that it began with; to change them, run homescroll cancel ${workflowId} first.`);
}

export const startSource = (client: Client, source: Source, options: CrawlOptions, wait?: Wait): Promise<Started> =>
  startUnlessOpen(client, crawlIdOf(source.name), inputFor(source, options), wait);

function startRecrawl(client: Client, recrawl: Recrawl, options: CrawlOptions, wait: Wait): Promise<Started> {
  const { limit, llmBudget } = options;
  const { source, urls } = recrawl;
  const digest = hash('sha256', JSON.stringify([recrawl, limit])).slice(0, 10);
  // There is one recheck of all that is due, whether a person or a schedule starts it.
  const workflowId =
    (source === 'recheck' && !urls) || source === 'reclassify' ? crawlIdOf(source) : `${source}-${digest}`;
  return startUnlessOpen(client, workflowId, { ...recrawl, limit, llmBudget }, wait);
}

export async function startList(
  db: Db,
  client: Client,
  list: List,
  options: CrawlOptions,
  wait?: Wait,
): Promise<Started> {
  const { column, tag, limit, llmBudget } = options;
  const upload = { id: randomUUID(), name: list.name };
  let isUploadUsed = false;
  try {
    // The same list, read in the same way, is the same crawl.
    const sha = createHash('sha256').update(JSON.stringify([column, tag, limit]));
    let position = 0;
    for await (const part of partsOf(list.bytes)) {
      sha.update(part);
      await saveUploadPart(db, upload.id, position++, part);
    }
    const workflowId = `crawl-${list.name.replace(/[^\w.-]+/g, '-').slice(0, 40)}-${sha.digest('hex').slice(0, 10)}`;
    const input = { source: 'file', upload, column, tag: tag ?? list.tag, limit, llmBudget };
    const started = await startUnlessOpen(client, workflowId, input, wait);
    isUploadUsed = started.isNew;
    return started;
  } finally {
    if (!isUploadUsed) await deleteUpload(db, upload.id);
  }
}

type Started = { handle: CrawlHandle; isNew: boolean };

/** With `wait`, a crawl that is being cancelled does not count as open. */
async function startUnlessOpen(client: Client, workflowId: string, input: CrawlInput, wait?: Wait): Promise<Started> {
  try {
    return { handle: await startCrawl(client, workflowId, input), isNew: true };
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
  const handle = client.workflow.getHandle(workflowId);
  if (!wait || !(await handle.describe()).raw.workflowExtendedInfo?.cancelRequested) return { handle, isNew: false };
  say(`Waiting for ${workflowId}, which was cancelled, to end.`);
  await wait(Promise.allSettled([handle.result()]));
  return startUnlessOpen(client, workflowId, input);
}

/** Always yields a part, even an empty one, so that an empty list can be told from a missing one. */
async function* partsOf(bytes: List['bytes']): AsyncIterable<Buffer> {
  let chunks: Uint8Array[] = [];
  let waiting = 0;
  let total = 0;
  for await (const chunk of bytes) {
    chunks.push(chunk);
    waiting += chunk.length;
    total += chunk.length;
    if (total > MAX_UPLOAD_GIB * 2 ** 30)
      throw new UserError(`A list may be at most ${MAX_UPLOAD_GIB} GiB; gzip or split it.`);
    if (waiting < PART_BYTES) continue;
    yield Buffer.concat(chunks);
    [chunks, waiting] = [[], 0];
  }
  yield Buffer.concat(chunks);
}
