import { useCallback, useEffect, useRef, useState } from 'react';
import { messageOf } from '../api.ts';

export interface Reply<T> {
  /** The last answer, which stays while the next is awaited. */
  value?: T;
  error?: string;
  ask(): void;
}

/** Asks whenever `load` changes. An answer to an earlier question is dropped. */
export function useReply<T>(load: () => Promise<T>): Reply<T> {
  const [reply, setReply] = useState<Omit<Reply<T>, 'ask'>>({});
  const latest = useRef<Promise<T>>(undefined);

  const ask = useCallback(() => {
    const asked = load();
    latest.current = asked;
    asked.then(
      (value) => latest.current === asked && setReply({ value }),
      (error) => latest.current === asked && setReply(({ value }) => ({ value, error: messageOf(error) })),
    );
  }, [load]);
  useEffect(ask, [ask]);

  return { ...reply, ask };
}
