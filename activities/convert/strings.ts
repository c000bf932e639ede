/** At most `length` UTF-16 units, never ending in half a character. */
export function cut(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length).toWellFormed();
}

/** At most `limit` bytes of UTF-8. */
export function cutBytes(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text.toWellFormed();
  return cut(text, new TextEncoder().encodeInto(text, new Uint8Array(limit)).read);
}

/** One line, as `document.title` gives it: no-break and ideographic spaces stay, and a NUL becomes U+FFFD. */
export function oneLine(text: string, length: number): string {
  const collapsed = text.replaceAll('\0', '\uFFFD').replace(/[^!-~\x80-\uffff]+/g, ' ');
  return cut(collapsed.replace(/^ /, ''), length).replace(/ $/, '');
}
