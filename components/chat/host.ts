import type { Appearance } from '@/lib/protocol/api/widget';

// The messages between the widget's frame and lib/http/widget-launcher.js. The frame's `frame-ancestors` policy decides who
// can be its parent, so a message from the parent is a message from an allowed site.

export type FromHost =
  /** The answer to `identify`. The host page keeps the visitor's token, since a frame's storage may be blocked. */
  | { vouch: 'identity'; customer: string | null; visitor: string | null }
  /** The console's unsaved settings. */
  | { vouch: 'preview'; appearance: Appearance };

export type ToHost = { vouch: 'identify' | 'close' | 'reply' } | { vouch: 'visitor'; token: string | null };

let hostOrigin = '*';

export function tellHost(message: ToHost) {
  parent.postMessage(message, hostOrigin);
}

export function listenToHost(listener: (message: FromHost) => void, signal: AbortSignal) {
  const receive = (event: MessageEvent) => {
    if (event.source !== parent || !event.data?.vouch) return;
    hostOrigin = event.origin;
    listener(event.data);
  };
  addEventListener('message', receive, { signal });
}

export function askHostForIdentity(): Promise<Extract<FromHost, { vouch: 'identity' }>> {
  if (parent === window) return Promise.resolve({ vouch: 'identity', customer: null, visitor: null });
  return new Promise((resolve) => {
    const answered = new AbortController();
    listenToHost((message) => {
      if (message.vouch !== 'identity') return;
      answered.abort();
      resolve(message);
    }, answered.signal);
    tellHost({ vouch: 'identify' });
  });
}
