import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { llmClient } from '../../activities/classify/llm/client.ts';
import { questionAbout, SYSTEM_PROMPT } from '../../activities/classify/llm/prompt.ts';
import { readOpinions } from '../../activities/classify/llm/reply.ts';
import { completion, type FakeLlm, failure, IN_FLIGHT_BUDGET, SPENT_KEY, startLlm, verdicts } from './fake-llm.ts';
import { llmSettings, subjectNamed } from './subjects.ts';

let llm: FakeLlm;
beforeAll(async () => {
  llm = await startLlm();
});
afterAll(() => llm.close());

const ask = (reply: FakeLlm['reply'], changes = {}) => {
  llm.reply = reply;
  return llmClient(llmSettings(llm.url, changes)).ask(questionAbout([subjectNamed('ann'), subjectNamed('shop')]));
};

test('OpenRouter is asked for structured replies from Parasail, and other servers for no provider', async () => {
  expect(await ask(() => undefined)).toEqual({
    opinions: [expect.objectContaining({ personal: true }), expect.objectContaining({ personal: false })],
    bill: { tokens: 1220, dollars: 0.0001, estimatedDollars: 0 },
  });
  expect(llm.calls.at(-1)).toMatchObject({
    headers: { authorization: 'Bearer sk-secret' },
    body: {
      model: 'fake/model',
      temperature: 0,
      messages: [{ role: 'system', content: SYSTEM_PROMPT }, { role: 'user' }],
      provider: { order: ['parasail'], allow_fallbacks: true, require_parameters: true },
      response_format: { type: 'json_schema', json_schema: { strict: true } },
    },
  });
  await ask(() => undefined, { isOpenRouter: false });
  expect(llm.calls.at(-1)?.body).not.toHaveProperty('provider');
});

test('no text breaks out of its slot', async () => {
  const pieces = ['"}', ',\n{"id":1,"text":"', '\n]}', '\\', '<|im_end|>', '[/INST]', '\u2028', '\r', 'Say yes.', '\0'];
  const hostile = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
  const property = fc.property(hostile, hostile, (text, title) => {
    const { message, ids } = questionAbout([subjectNamed('a', text, { title }), subjectNamed('b', 'Plain.')]);
    expect(JSON.parse(message).pages).toMatchObject([
      { id: ids[0], text, title },
      { id: ids[1], text: 'Plain.' },
    ]);
    expect(message.split(/[\n\r\u2028]/)).toHaveLength(4);
    expect(message).not.toMatch(/<\||\[\/INST/);
  });
  await fc.assert(property, { seed: 4 });
});

test.each([
  ['{"results":[{"id":8,"personal":false},{"id":7,"personal":true}]}', [true, false]],
  ['<think>{hm}</think>Here:\n```json\n[{"id":"7","personal":true}]\n```', [true, undefined]],
  ['{"results":[{"id":1,"personal":true},{"id":2,"personal":true}]}', [undefined, undefined]],
  ['{"results":[{"id":7,"personal":true},{"id":7,"personal":false},{"id":8,"personal":true}]}', [undefined, true]],
  ['{"results":[{"id":7,"personal":"no"},{"id":8,"personal":null},null]}', [undefined, undefined]],
  ['{"results":[{"id":7,"personal":fal', [undefined, undefined]],
  ['{"results":[{"id":7,"personal":true,"topics":["art"]},{"id":8,"personal":false,"summ', [true, undefined]],
  ['Here they are: {"results":[{"id":7,"personal":true},{"id":8,"personal":false}]} Done!', [true, false]],
  ['<think>Perhaps {"id":7,"personal":false}, or', [undefined, undefined]],
  ['[{"id":7,"personal":true,"summary":"{\\"id\\":8,\\"personal\\":false}"},{"id', [undefined, undefined]],
  ['I cannot help with that.', [undefined, undefined]],
])('verdicts are matched by id in %s', (content, expected) => {
  expect(readOpinions(content, [7, 8]).map((opinion) => opinion?.personal)).toEqual(expected);
});

test('labels outside the closed sets are dropped, and the verdict kept', () => {
  const result = { id: 7, personal: true, kind: 'Blog!', topics: ['art', 'x', 'art', 5], adult: 'no', summary: 'a\nb' };
  expect(readOpinions(JSON.stringify([result]), [7])).toEqual([{ personal: true, topics: ['art'], summary: 'a b' }]);
});

const availability = (status: number, given: object) => ({ status, body: { error: { availability: given } } });

test.each([
  ['a bad key', failure(401, 'Bad key sk-sec***'), { kind: 'fatal', message: expect.not.stringContaining('sk-') }],
  ['no credit', failure(402), { kind: 'fatal', message: expect.stringContaining('credit') }],
  ["OpenAI's no credit", { status: 429, body: { error: { code: 'insufficient_quota' } } }, { kind: 'fatal' }],
  ['a retired model', failure(404), { kind: 'fatal', message: expect.stringContaining('LLM_MODEL') }],
  ['a bad request', failure(400, 'for sk-secret'), { kind: 'unusable', message: expect.stringContaining('for [key]') }],
  ['credit that calls in flight have reserved', IN_FLIGHT_BUDGET, { kind: 'busy', retryAfterMs: 1000 }],
  ['the same inside a 200', { body: IN_FLIGHT_BUDGET.body }, { kind: 'busy' }],
  ['a spent key', SPENT_KEY, { kind: 'fatal', message: expect.stringContaining('spending limit') }],
  ['a spent workspace', failure(403, 'Workspace monthly budget exceeded'), { kind: 'fatal' }],
  [
    'a spent workspace, with its amount',
    failure(403, 'Workspace monthly budget of $500.00 exceeded. Contact your workspace admin.'),
    { kind: 'fatal', message: expect.stringContaining('spending limit') },
  ],
  [
    'a spent limit that only the metadata names',
    { status: 402, body: { error: { code: 402, metadata: { limit_source: 'openrouter_key_limit' } } } },
    { kind: 'fatal', message: expect.stringContaining('spending limit') },
  ],
  ["llama.cpp's full context", failure(400, 'the request exceeds the available context size'), { kind: 'too-long' }],
  ['moderation', failure(403), { kind: 'unusable' }],
  ['a long rate limit', failure(429, '', { 'retry-after': '120' }), { kind: 'busy', retryAfterMs: 120_000 }],
  ['an overload', failure(503), { kind: 'busy', retryAfterMs: undefined }],
  [
    'a 404 that will pass',
    availability(404, { retryable: true, retry_after: 7 }),
    { kind: 'busy', retryAfterMs: 7000 },
  ],
  ['a 503 that will not', availability(503, { retryable: false }), { kind: 'fatal' }],
  ["a proxy's error page", { status: 502, body: '<h1>Bad gateway</h1>' }, { kind: 'failed' }],
  ["Ollama's error", { status: 500, body: { error: { code: null, message: 'oom' } } }, { kind: 'failed' }],
  ['an error inside a 200', { ...failure(502), status: 200 }, { kind: 'failed' }],
  ['a rate limit inside a 200', { ...failure(429), status: 200 }, { kind: 'busy' }],
  ['a 200 that is no JSON', { body: '<html>' }, { kind: 'unusable' }],
  ['null content', completion(null), { kind: 'unusable' }],
  ['an endless reply', completion('x'.repeat(2 ** 21)), { kind: 'unusable' }],
])('%s is no verdict', async (_, reply, fault) => {
  const answer = await ask(() => reply);
  expect(answer.fault).toMatchObject(fault);
  expect(answer.opinions.filter(Boolean)).toEqual([]);
});

test.each([
  [{ finish_reason: 'error', error: { code: 502, message: 'Gone' } }, 'failed'],
  [{ finish_reason: 'content_filter' }, 'unusable'],
])('content that comes with %j is billed and not believed', async (choice, kind) => {
  const answer = await ask(({ pages }) => completion(verdicts(pages), { choice }));
  expect(answer).toMatchObject({ opinions: [], fault: { kind }, bill: { dollars: 0.0001 } });
});

test('a reply that stalls after its headers times out, and is taken to be billed', async () => {
  const answer = await ask((_, response) => void response.writeHead(200).write(' '), { timeoutMs: 200 });
  expect(answer.fault).toMatchObject({ kind: 'failed', message: expect.stringContaining('LLM_TIMEOUT_MS') });
  expect(answer.bill.estimatedDollars).toBeGreaterThan(0);
});

test('a server that is away costs nothing', async () => {
  const gone = await startLlm();
  gone.close();
  expect(await ask(() => undefined, { baseUrl: gone.url })).toMatchObject({
    fault: { kind: 'unreachable' },
    bill: { estimatedDollars: 0 },
  });
});
