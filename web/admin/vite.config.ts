import { mergeConfig } from 'vite';
import feed from '../vite.config.ts';

// A build of its own, so that readers download none of its script.
export default mergeConfig(feed, { base: '/admin/', build: { outDir: '../../dist/admin' } });
