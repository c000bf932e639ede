import { basename } from 'node:path';
import { ApplicationFailure } from '@temporalio/activity';
import { z } from 'zod';
import type { Crawl } from '../../workflows/types.ts';

const EXAMPLE = '{"source":"file","path":"/data/list.csv"}';

const count = (max: number, fallback: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(max).default(fallback);
const text = (max: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(max)
    .regex(/^[^\0]*$/, 'must not hold a NUL');

const tuning = z.strictObject({
  // Five activities cost Temporal about 125 ms of CPU, which is a quarter of a millisecond a candidate at this size.
  batchSize: count(2_000, 500),
  // Sixteen batches keep a worker busy while each waits out its slowest site.
  batchesInFlight: count(50, 4),
  shardsInFlight: count(400, 4),
  shardSize: count(100_000, 10_000),
  shardsPerRun: count(1_000, 200),
});

const input = z
  .strictObject({
    source: z.literal('file', 'must be "file"'),
    path: text(4_096).optional(),
    upload: z.strictObject({ id: z.uuid(), name: text(4_096) }).optional(),
    column: text(200).optional(),
    tag: text(100).optional(),
    limit: z.int().min(1).optional(),
    llmBudget: z.number().min(0).optional(),
    tuning: tuning.prefault({}),
  })
  .refine(({ path, upload }) => !path !== !upload, {
    path: ['path'],
    message: 'must give the list, as a path or a URL',
  });

/** Anyone can type an input into the Temporal CLI, so nothing about it is taken on trust. */
export function checkInput(given: unknown): Omit<Crawl, 'id'> {
  const { data, error } = input.safeParse(given);
  if (error) {
    const problems = error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
    throw badInput(`Bad input (${problems.join('; ').slice(0, 500)}). An input looks like ${EXAMPLE}.`);
  }
  // Without its query, which may hold a token.
  const label = basename((data.upload?.name ?? data.path ?? '').replace(/\?.*/s, '')).slice(0, 60) || data.source;
  return { ...data, label: label.toWellFormed() };
}

export const badInput = (message: string): ApplicationFailure => ApplicationFailure.nonRetryable(message, 'BadInput');
