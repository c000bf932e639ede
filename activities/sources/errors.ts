/** Something that the operator must put right. The crawl stalls with this message until it is resumed. */
export class SourceError extends Error {
  override name = 'SourceError';
}

type Circumstances = Partial<Pick<TryLater, 'waitMs' | 'unanswered' | 'crashed'>>;

/** The service is busy or away. The page is read again after a durable wait. */
export class TryLater extends Error {
  override name = 'TryLater';
  /** The least that the service asks for, if it says. */
  readonly waitMs: number | undefined;
  /** The request may have been served, and charged for, although no reply came. */
  readonly unanswered: boolean;
  /** The service is up, and failed at this request. If that lasts, the fault lies with what was asked for. */
  readonly crashed: boolean;

  constructor(message: string, { waitMs, unanswered = false, crashed = false }: Circumstances = {}) {
    super(message);
    this.waitMs = waitMs;
    this.unanswered = unanswered;
    this.crashed = crashed;
  }
}

/** The service has served a request, in a form that we do not know. */
export class UnexpectedReply extends SourceError {
  override name = 'UnexpectedReply';

  constructor(where: string, problem: string) {
    super(`${where} gave an unexpected reply (${problem}); check the URL setting, or look for a newer homescroll.`);
  }
}
