import type { JobContext } from './job.ts';

/** Has the LLM judge the pages that wait for it. Sets `state.stall` if only the operator can get it going again. */
export async function judge(_context: JobContext): Promise<void> {}
