#!/usr/bin/env node
import { launch } from './launch.js';

await launch(() => import(new URL('../../dist/cli/main.js', import.meta.url).href));
