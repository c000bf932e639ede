import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../cli/launcher/checkout.js';
import { findOnPath } from '../../cli/launcher/programs.js';
import { cleanEnv } from '../support/homescroll.ts';
import { start } from '../support/processes.ts';

/** PATH as it was before the launcher put its own Node first. */
function machinePath() {
  const others = process.env.PATH.split(delimiter).filter((folder) => folder !== dirname(process.execPath));
  const hasOwnNode = findOnPath('node').some((node) => dirname(node) !== dirname(process.execPath));
  return hasOwnNode ? others.join(delimiter) : process.env.PATH;
}

test("installed from a git URL with the machine's own Node, the demo runs", { timeout: 900_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), 'homescroll-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [repository, project] = [join(folder, 'repository'), join(folder, 'project')];
  // npm keeps its proxy and registry settings, but not those of the `npm test` that we are running under.
  const npmEnv = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VITEST)/.test(name)),
  );
  const run = async (cwd: string, [command, ...args]: string[], env = npmEnv) => {
    const result = await start(command, args, { cwd, env: { ...env, PATH: machinePath() } }).ended;
    expect(result.code, result.stderr).toBe(0);
    return result.stdout;
  };

  // The working tree rather than HEAD, so that what is tested is what is about to be committed.
  const files = await run(root, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter((it) => it && existsSync(join(root, it))))
    cpSync(join(root, file), join(repository, file));
  await run(repository, ['git', 'init']);
  await run(repository, ['git', 'add', '.']);
  await run(repository, ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Test']);

  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  await run(project, ['npm', 'install', '--prefer-offline', `git+file://${repository}`]);
  expect(existsSync(join(project, 'node_modules/homescroll/test'))).toBe(false);

  const summary = await run(project, ['node_modules/.bin/homescroll', 'demo', '--exit'], cleanEnv());
  expect(Number(/(\d+) +accepted/.exec(summary)?.[1])).toBeGreaterThanOrEqual(25);
  for (const reason of ['not-personal', 'parked', 'connection-refused', 'robots']) expect(summary).toContain(reason);
});
