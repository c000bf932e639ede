import { X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { usePreferences } from '../feed/preferences.ts';
import { recordVerdict, step } from '../feed/queue.ts';
import { amend, type Stop, useFeed } from '../feed/store.ts';
import { Action, Tool } from '../ui/controls.tsx';
import { nameOf } from '../words.ts';
import { Cover, WaysOut } from './cover.tsx';
import { noteSiteAppeared } from './focus.ts';
import { probe } from './probe.ts';
import { useLoading } from './use-loading.ts';

/** Left out: top navigation, dialogs and downloads. `allow-same-origin` means the site's own origin, not ours. */
const SANDBOX = 'allow-scripts allow-same-origin allow-forms allow-popups allow-popups-to-escape-sandbox';

/** Making a frame can start a process, which would hold up the drawing of the site that has just been revealed. */
const PRELOAD_AFTER_MS = 200;

interface Props {
  site: Stop;
  isCurrent: boolean;
}

/** One site on the stage: on show, or loading unseen in the same place. */
export function Visit({ site, isCurrent }: Props): ReactNode {
  const allowsAdult = usePreferences(({ adult }) => adult);
  const [hasAgreed, setHasAgreed] = useState(false);
  const [round, setRound] = useState(0);
  const renew = useCallback(() => setRound((count) => count + 1), []);

  const [isDue, setIsDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setIsDue, PRELOAD_AFTER_MS, true);
    return () => clearTimeout(timer);
  }, []);

  // A site that the reader steps back from becomes the next one. It gets a new frame, so that its sound stops.
  const [wasCurrent, setWasCurrent] = useState(isCurrent);
  if (wasCurrent !== isCurrent) {
    setWasCurrent(isCurrent);
    if (wasCurrent) renew();
  }

  function content(): ReactNode {
    if (site.adult && !allowsAdult && !hasAgreed) {
      return (
        <Cover site={{ ...site, description: '' }} trouble="This site is marked as adult.">
          <Action isPrimary onClick={() => step(1)}>
            Skip
          </Action>
          <Action onClick={() => setHasAgreed(true)}>Show anyway</Action>
        </Cover>
      );
    }
    if (!site.embeddable) return <Cover site={site} trouble="This site can only be opened in a tab of its own." />;
    if (site.verdict === 'offline') {
      return (
        <Cover site={site} trouble="You are offline. This site will load when the connection is back.">
          <Action onClick={() => amend(site.id, { verdict: undefined })}>Try again</Action>
        </Cover>
      );
    }
    if (site.verdict === 'fails') {
      const insist = (): void => amend(site.id, { verdict: 'unknown' });
      return (
        <Cover site={site} trouble="This site is down, or will not be shown in a frame.">
          <WaysOut site={site} />
          <p className="w-full">
            <button type="button" className="link h-9 px-3 text-sm text-soft" onClick={insist}>
              Show anyway
            </button>
          </p>
        </Cover>
      );
    }
    return <Frame key={round} site={site} isCurrent={isCurrent} renew={renew} />;
  }

  return (
    <div inert={!isCurrent} className={`absolute inset-0 ${isCurrent ? '' : 'invisible'}`}>
      {(isCurrent || isDue) && content()}
    </div>
  );
}

function Frame({ site, isCurrent, renew }: Props & { renew(): void }): ReactNode {
  const ref = useRef<HTMLIFrameElement>(null);
  const { hasArrived, isSlow, hasWandered, onLoad } = useLoading(ref, isCurrent);
  const [isPatient, setIsPatient] = useState(false);
  const isShown = isCurrent && hasArrived;

  useLayoutEffect(() => {
    if (isShown) noteSiteAppeared();
  }, [isShown]);

  useEffect(() => {
    if (!isCurrent || !hasWandered) return;
    useFeed.setState({ returnHome: renew });
    return () => useFeed.setState({ returnHome: undefined });
  }, [isCurrent, hasWandered, renew]);

  function loaded(): void {
    onLoad();
    // Not sooner: every failure that the probe can tell also fires `load`, and by now the page may be cached.
    if (site.verdict) return;
    amend(site.id, { verdict: 'unknown' });
    void probe(site.url).then((verdict) => recordVerdict(site.id, verdict));
  }

  return (
    <>
      <iframe
        ref={ref}
        src={site.url}
        title={nameOf(site)}
        sandbox={SANDBOX}
        allow="autoplay 'none'"
        referrerPolicy="strict-origin"
        data-shown={isShown || undefined}
        onLoad={loaded}
        // What a browser puts behind a page that sets no background.
        className="size-full bg-[Canvas]"
        inert={!hasArrived}
      />
      {!hasArrived && <Cover site={site} trouble={isSlow ? 'This site is slow to answer.' : undefined} />}
      {hasArrived && isSlow && !isPatient && (
        <div className="rise absolute right-3 bottom-3 flex max-w-[calc(100%-1.5rem)] flex-wrap max-md:w-81 items-center gap-2 rounded-3xl border border-line bg-paper p-2 shadow-lg">
          <p role="status" className="px-3 text-sm max-md:w-full max-md:pt-1">
            Parts of this site are still loading.
          </p>
          <WaysOut site={site} />
          <Tool name="Dismiss" icon={X} onClick={() => setIsPatient(true)} />
        </div>
      )}
    </>
  );
}
