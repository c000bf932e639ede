// The fetcher's worker thread.
import { workerData } from 'piscina';
import { nameThread } from '../runtime/name-thread.ts';
import { Backlog } from './body-budget.ts';
import { type GetRequest, type GetResult, httpGet as get } from './http-get.ts';
import { startMeasuring } from './traffic.ts';

export { consultRobots } from './robots-rules.ts';

const backlog = new Backlog(workerData);

export const httpGet = (request: GetRequest): Promise<GetResult> => get(request, backlog);

export const ping = (): void => {};

nameThread('fetch');
startMeasuring();
