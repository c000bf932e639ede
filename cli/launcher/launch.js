// This folder is plain JavaScript with no dependencies, so that Node 20 can run it in a fresh clone.
import { spawn } from 'node:child_process';
import module from 'node:module';
import { prepareCheckout } from './checkout.js';
import { follow } from './child.js';
import { majorVersion, provide } from './programs.js';
import { tunedStart } from './tuning.js';
import { UserError } from './user-error.js';

// TLS handshakes, the largest cost of a crawl, take less than half the CPU that they do on Node 20.
const NODE_MAJOR = 24;

/** @type {import('./programs.js').Program} */
const NODE = {
  title: `Node.js ${NODE_MAJOR} or later`,
  command: 'node',
  condaPackages: [`nodejs=${NODE_MAJOR}`],
  suits: (path) => majorVersion(path) >= NODE_MAJOR,
};

/**
 * Calls `main` under a recent Node, with dependencies installed and the build up to date.
 * @param {() => Promise<unknown>} main
 * @returns {Promise<void>}
 */
export async function launch(main) {
  try {
    const tuned = tunedStart();
    if (Number.parseInt(process.versions.node, 10) < NODE_MAJOR) {
      const node = await provide(NODE);
      const { args, env } = tuned ?? { args: process.argv.slice(1), env: process.env };
      const child = spawn(node, args, { env, stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
      process.exitCode = await follow(child);
      return;
    }
    // This replaces the process, under the same id. Only the standard streams stay open.
    const needsOthers = process.channel || process.argv.some((arg) => /\/(?:dev|proc\/\w+)\/fd\//.test(arg));
    if (tuned && !needsOthers && process.platform !== 'win32')
      process.execve?.(process.execPath, [process.execPath, ...process.execArgv, ...tuned.args], tuned.env);
    // SIGKILL cannot be forwarded, but it does close the channel to the launcher that started us.
    process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
    process.channel?.unref();
    const { directory } = module.enableCompileCache();
    // Threads and child processes find the compile cache only through this variable.
    if (directory) process.env.NODE_COMPILE_CACHE ??= directory;
    await prepareCheckout();
    await main();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(`homescroll: ${error.message}`);
    process.exitCode = 1;
  }
}
