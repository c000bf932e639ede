import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { endpointEmbedder } from '../../activities/embed/endpoint.ts';
import { hashedVector } from '../../activities/embed/hashed.ts';

const site = (text) => ({ id: 1, title: '', description: '', text });
const closeness = (a, b) => {
  const other = hashedVector(site(b));
  return hashedVector(site(a)).reduce((sum, value, place) => sum + value * other[place], 0);
};

test.each([
  [
    'This is all about my gardens and the tomatoes',
    'Gardening: a tomato diary',
    'This is all about my trains and the rails',
  ],
  ['東京で猫の写真を撮っています', '猫の写真のページ', '数学と物理学について'],
  ['Пишу о фотографии и путешествиях', 'Фотография, путешествия', 'Пишу о математике'],
])('built in, %s is nearer to its subject than to its phrasing', (text, related, unrelated) => {
  expect(closeness(text, text)).toBeCloseTo(1, 3);
  expect(closeness(text, related)).toBeGreaterThan(closeness(text, unrelated));
});

test('built in, a page without words has no vector', () => {
  expect(hashedVector(site('1 2 3 !'))).toBeUndefined();
});

const requests = [];
const server = createServer(async (request, response) => {
  const body = await json(request);
  requests.push({ path: request.url, key: request.headers.authorization, ...body });
  const reply = (status, value) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  if (body.model === 'unknown') return reply(400, { error: { message: 'No such model' } });
  if (body.model === 'fixed' && body.dimensions) return reply(400, { error: { message: 'It has one size' } });
  if (body.model === 'failing') return reply(200, { error: { message: 'Provider down' } });
  if (body.input.some((text) => text.includes('poison'))) return reply(400, { error: { message: 'Bad input' } });
  const embedding = (text) => (body.model === 'wide' ? Array(1536).fill(1) : [text.trim().length, 4]);
  reply(200, { data: body.input.map((text, index) => ({ index, embedding: embedding(text) })).reverse() });
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server.close().closeAllConnections());

const embed = (model, texts) =>
  endpointEmbedder({ baseUrl: `http://127.0.0.1:${server.address().port}/v1`, apiKey: 'k', model }).embed(
    texts.map(site),
  );

test('an endpoint gives each site its own unit vector, and a refused text costs only its site', async () => {
  const [first, refused, last] = await embed('small', ['abc', 'poison', 'abcd']);
  expect(requests[0]).toMatchObject({
    path: '/v1/embeddings',
    key: 'Bearer k',
    dimensions: 768,
    encoding_format: 'float',
  });
  expect(first).toEqual([0.6, 0.8, ...Array(766).fill(0)]);
  expect(refused).toBeUndefined();
  expect(last[0]).toBeCloseTo(Math.SQRT1_2);
});

test('a model that refuses to be told a size is asked without one', async () => {
  expect(await embed('fixed', ['abc'])).toEqual([[0.6, 0.8, ...Array(766).fill(0)]]);
});

test.each([
  ['unknown', 'No such model'],
  ['wide', '1536 dimensions'],
  ['failing', 'lacks an embedding'],
])('a model that is %s is a failure, and skips no site', async (model, message) => {
  await expect(embed(model, ['a', 'b'])).rejects.toThrow(message);
});
