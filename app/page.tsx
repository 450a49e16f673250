'use client';

import { useEffect, useState } from 'react';
import { Chat, ChatPlaceholder } from '@/components/chat/chat';
import { cookieIdentity, type Identity, visitorIdentity } from '@/components/chat/identity';
import { loadOpening, type Opening } from '@/components/chat/opening';
import type { Widget } from '@/lib/protocol/api/widget';

const KEPT_VISITOR = 'vouch.visitor';

/** Staff who try the chat do so as a visitor, and so see what a customer would: no internal article, no extra tool. */
function identify({ caller }: Widget): Identity {
  if (caller !== 'staff') return cookieIdentity(caller !== 'anonymous');
  return visitorIdentity(localStorage.getItem(KEPT_VISITOR) || null, (token) =>
    localStorage.setItem(KEPT_VISITOR, token ?? ''),
  );
}

export default function ChatPage() {
  const [opening, setOpening] = useState<Opening>();
  useEffect(() => {
    loadOpening(identify).then(setOpening);
  }, []);
  return opening ? <Chat {...opening} /> : <ChatPlaceholder />;
}
