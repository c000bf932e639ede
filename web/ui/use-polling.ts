import { useEffect } from 'react';

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 8000;

/** Calls `ask` again and again, ever less often, and not while the tab is in the background. */
export function usePolling(ask: () => unknown, isWaiting: boolean): void {
  useEffect(() => {
    if (!isWaiting) return;
    let timer: number;
    const wait = (ms: number): void => {
      timer = window.setTimeout(() => {
        if (!document.hidden) ask();
        wait(Math.min(ms * 1.5, LONGEST_WAIT_MS));
      }, ms);
    };
    wait(FIRST_WAIT_MS);
    return () => clearTimeout(timer);
  }, [ask, isWaiting]);
}
