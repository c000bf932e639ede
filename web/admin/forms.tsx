import { type ComponentProps, type ReactNode, type SubmitEvent, useState } from 'react';
import { messageOf } from '../request.ts';

export function Field({ label, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <label className="block min-w-0 grow">
      <span className="label mb-2 block">{label}</span>
      <input className="field" {...rest} />
    </label>
  );
}

interface Sending {
  onSubmit(event: SubmitEvent<HTMLFormElement>): void;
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

/** A number field's value, which is absent when it is left blank. */
export const numberIn = (form: FormData, name: string): number | undefined =>
  form.get(name) ? Number(form.get(name)) : undefined;
