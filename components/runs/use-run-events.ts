'use client';

import { useEffect, useState } from 'react';
import { call } from '@/components/api/client';
import { follow } from '@/components/api/event-stream';
import { streamRun } from '@/lib/protocol/api/runs';
import { isTerminal, type RunEvent, type TokenDelta } from '@/lib/protocol/events';

interface Log {
  events: RunEvent[];
  /** The verified text of the reply that is being written. */
  draft: string;
  error?: Error;
}

/** A run's whole log, growing while the run goes on. */
export function useRunEvents(id: string): Log {
  const [log, setLog] = useState<Log>({ events: [], draft: '' });
  useEffect(() => {
    const leaving = new AbortController();
    setLog({ events: [], draft: '' });
    follow<RunEvent | TokenDelta>({
      signal: leaving.signal,
      open: (request) => call(streamRun, { params: { id }, ...request }),
      onEvent(event) {
        setLog(({ events, draft }) =>
          event.type === 'token.delta'
            ? { events, draft: draft.slice(0, event.offset) + event.text }
            : { events: [...events, event], draft: isTerminal(event) ? '' : draft },
        );
        return isTerminal(event);
      },
    }).catch((error: Error) => setLog((shown) => ({ ...shown, error })));
    return () => leaving.abort();
  }, [id]);
  return log;
}
