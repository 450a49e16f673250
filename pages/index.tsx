import { useEffect, useState } from 'react';
import { Chat, ChatPlaceholder } from '@/components/chat/chat';
import { type Identity, visitorIdentity } from '@/components/chat/identity';
import { loadOpening, type Opening } from '@/components/chat/opening';

const KEPT_VISITOR = 'vouch.visitor';

function keptVisitor(): Identity {
  try {
    const keep = (token: string | null) => localStorage.setItem(KEPT_VISITOR, token ?? '');
    return visitorIdentity(localStorage.getItem(KEPT_VISITOR) || null, keep);
  } catch {
    // Storage is blocked, so the conversation lasts as long as the page.
    return visitorIdentity(null, () => {});
  }
}

export default function ChatPage() {
  const [opening, setOpening] = useState<Opening>();
  useEffect(() => {
    loadOpening(keptVisitor()).then(setOpening);
  }, []);
  return opening ? <Chat {...opening} /> : <ChatPlaceholder />;
}
