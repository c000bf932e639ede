import { api } from '../api.ts';
import { isGone } from '../request.ts';

const shown = new Set<number>();
/** Kept until the server has them, or the sites would come round again. */
const unsent = new Set<number>();
let sending = Promise.resolve();

export const wasShown = (id: number): boolean => shown.has(id);

export function restoreViews(ids: number[]): void {
  for (const id of ids) shown.add(id);
}

export function sendViews(): void {
  sending = sending.then(async () => {
    for (const siteId of unsent) {
      try {
        await api.view({ siteId });
      } catch (error) {
        if (!isGone(error)) return;
      }
      unsent.delete(siteId);
    }
  });
}

/** Only the first display of a site counts, so going back and forth costs no request. */
export function countView(id: number): void {
  if (shown.has(id)) return;
  shown.add(id);
  unsent.add(id);
  sendViews();
}

export async function forgetViews(): Promise<void> {
  await sending;
  await api.forgetViews();
  shown.clear();
  unsent.clear();
}
