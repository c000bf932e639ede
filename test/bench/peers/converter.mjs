// The original design's resident converter. Pages come in and Markdown goes out, each after its length in four bytes.
import { markdownOf } from './markdown.mjs';

let unanswered = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  unanswered = Buffer.concat([unanswered, chunk]);
  // The next page is sent only when this one has been answered.
  if (unanswered.length < 4 || unanswered.length < 4 + unanswered.readUInt32BE()) continue;
  const reply = Buffer.from(`....${markdownOf(unanswered.toString('utf8', 4))}`);
  reply.writeUInt32BE(reply.length - 4);
  process.stdout.write(reply);
  unanswered = Buffer.alloc(0);
}
