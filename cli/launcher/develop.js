// Prepares the checkout, then runs the development tool named on the command line, if any.
import { spawn } from 'node:child_process';
import { inCheckout, tool } from './checkout.js';
import { follow } from './child.js';
import { launch } from './launch.js';

await launch(async () => {
  const [name, ...args] = process.argv.slice(2);
  if (!name) return;
  const program = name === 'node' ? process.execPath : tool(name);
  process.exitCode = await follow(spawn(program, args, { ...inCheckout, stdio: 'inherit' }));
});
