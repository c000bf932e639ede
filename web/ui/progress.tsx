import type { ReactNode } from 'react';
import { Action } from './controls.tsx';
import type { Reply } from './use-reply.ts';

/** Stands in for a reply that has not come, or has failed. */
export function Progress({ reply: { value, error, ask } }: { reply: Reply<unknown> }): ReactNode {
  if (value && !error) return null;
  return (
    <div className="m-auto space-y-4 py-8 text-center text-sm text-soft">
      <p role="status">{error ?? 'Looking…'}</p>
      {error && <Action onClick={ask}>Try again</Action>}
    </div>
  );
}
