/** A problem that the user can put right. Its message is one sentence saying how, shown without a stack trace. */
export class UserError extends Error {
  /** @override */
  name = 'UserError';
}
