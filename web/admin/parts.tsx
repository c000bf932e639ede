import { TriangleAlert } from 'lucide-react';
import { type ComponentProps, type FormEvent, type ReactNode, useId, useState } from 'react';
import { messageOf } from '../api.ts';

interface SectionProps {
  title: string;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Section({ title, aside, className = 'card', children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className={className}>
      <div className="mb-4 flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <h2 id={id} className="heading">
          {title}
        </h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Trouble({ children }: { children?: string }): ReactNode {
  if (!children) return null;
  return (
    <p role="alert" className="flex gap-3 rounded-xl bg-mark/55 px-4 py-3 text-left text-sm text-ink">
      <TriangleAlert className="mt-px" />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </p>
  );
}

export function Meter({ part, all, fill = 'bg-stone' }: { part: number; all: number; fill?: string }): ReactNode {
  const width = part > 0 ? `max(0.5rem, ${(100 * part) / all}%)` : 0;
  return (
    <div className="h-2 w-full rounded-full bg-wash/70">
      <div className={`h-full rounded-full motion-safe:transition-[width] ${fill}`} style={{ width }} />
    </div>
  );
}

export function Field({ label, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <label className="block min-w-0 grow">
      <span className="label mb-2 block">{label}</span>
      <input className="field" {...rest} />
    </label>
  );
}

interface Sending {
  onSubmit(event: FormEvent<HTMLFormElement>): void;
  isSending: boolean;
  error?: string;
}

/** Unlike a form's `action`, this leaves what was typed in place when it is refused. */
export function useSending(send: (data: FormData, form: HTMLFormElement) => Promise<unknown>): Sending {
  const [state, setState] = useState<Omit<Sending, 'onSubmit'>>({ isSending: false });
  return {
    ...state,
    onSubmit(event) {
      event.preventDefault();
      if (state.isSending) return;
      setState({ isSending: true });
      send(new FormData(event.currentTarget), event.currentTarget).then(
        () => setState({ isSending: false }),
        (error) => setState({ isSending: false, error: messageOf(error) }),
      );
    },
  };
}
