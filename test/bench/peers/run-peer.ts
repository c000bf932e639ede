// The peers' packages go in the tools folder, and so stay out of the product's dependencies.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runStep } from '../../../cli/launcher/child.js';
import { toolsFolder } from '../../../cli/launcher/folders.js';
import { provide } from '../../../cli/launcher/programs.js';
import { start } from '../../support/processes.ts';
import { startMeter } from '../meter.ts';
import type { BenchWeb, List } from '../web/start.ts';

const script = (name: string) => fileURLToPath(new URL(name, import.meta.url));

const PYTHON = {
  title: 'Python with aiohttp',
  command: 'python',
  condaPackages: ['python=3.14', 'aiohttp', 'pycares=5', 'html-to-markdown=2', 'numpy'],
  suits: () => false,
};

async function provideCrawlee() {
  const folder = join(toolsFolder(), 'crawlee');
  if (!existsSync(join(folder, 'package-lock.json')))
    await runStep('Installing Crawlee', ['npm', 'install', '--prefix', folder, '@crawlee/http@3']);
  return folder;
}

async function original(list: List, web: BenchWeb) {
  return [await provide(PYTHON), script('original.py'), list.path, web.dns, web.authority];
}

/** Each gives its command line. */
export const PEERS = {
  undici: async (list: List, web: BenchWeb) => [process.execPath, script('undici.mjs'), list.path, web.dns],
  original: async (list: List, web: BenchWeb) => [
    ...(await original(list, web)),
    process.execPath,
    script('converter.mjs'),
  ],
  'original-rust': original,
  crawlee: async (list: List, web: BenchWeb) => [
    process.execPath,
    script('crawlee.mjs'),
    list.path,
    web.dns,
    await provideCrawlee(),
  ],
};

export async function runPeer(name: string, list: List, web: BenchWeb) {
  const [program, ...args] = await PEERS[name](list, web);
  const env = { PATH: process.env.PATH, NODE_EXTRA_CA_CERTS: web.authority, OPENBLAS_NUM_THREADS: '1' };
  const peer = start(program, args, { env });
  try {
    await peer.says(/^ready$/m);
    const meter = startMeter(peer.pid);
    peer.signal('SIGUSR2');
    const [, counts] = await peer.says(/^counts (.*)\n/m);
    const usage = meter.stop();
    assert.deepEqual(JSON.parse(counts), list.expected, `${name} reported ${counts}`);
    return { usage };
  } finally {
    peer.signal('SIGTERM');
    await peer.ended;
  }
}
