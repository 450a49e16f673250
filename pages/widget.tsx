import { useEffect, useState } from 'react';
import { Chat, ChatPlaceholder } from '@/components/chat/chat';
import { askHostForIdentity, listenToHost, tellHost } from '@/components/chat/host';
import { customerIdentity, visitorIdentity } from '@/components/chat/identity';
import { loadOpening, type Opening } from '@/components/chat/opening';
import type { Appearance } from '@/lib/protocol/api/widget';
import { textColourOn } from '@/lib/protocol/colour';

async function open(): Promise<Opening> {
  const { customer, visitor } = await askHostForIdentity();
  const identity = customer
    ? customerIdentity(customer, async () => (await askHostForIdentity()).customer)
    : visitorIdentity(visitor, (token) => tellHost({ vouch: 'visitor', token }));
  return loadOpening(identity);
}

/** The inside of the widget's frame. */
export default function WidgetPage() {
  const [opening, setOpening] = useState<Opening>();
  const [preview, setPreview] = useState<Appearance>();

  useEffect(() => {
    const leaving = new AbortController();
    listenToHost((message) => message.vouch === 'preview' && setPreview(message.appearance), leaving.signal);
    const closeOnEscape = (event: KeyboardEvent) => {
      if (event.key === 'Escape' && !event.isComposing && !document.querySelector('dialog[open]'))
        tellHost({ vouch: 'close' });
    };
    addEventListener('keydown', closeOnEscape, { signal: leaving.signal });
    open().then(setOpening);
    return () => leaving.abort();
  }, []);

  if (!opening) return <ChatPlaceholder />;
  const widget = preview
    ? { ...opening.widget, ...preview, text_colour: textColourOn(preview.colour) }
    : opening.widget;
  return (
    <Chat
      {...opening}
      widget={widget}
      onClose={() => tellHost({ vouch: 'close' })}
      onStaffReply={() => tellHost({ vouch: 'reply' })}
    />
  );
}
