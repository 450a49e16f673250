import { useEffect, useState } from 'react';
import type { ApiError } from '@/components/api/request';
import type { Transcript } from '@/lib/protocol/api/desk-chat';
import { type ChatApi, useChatApi } from './chat-api';
import { Chip, Sheet } from './controls';
import { useWording } from './wording';

type Listed = Awaited<ReturnType<ChatApi['listConversations']>>;

/** The customer's earlier conversations, where a person may have replied since. */
export function HistorySheet({ onOpen, onClose }: { onOpen: (transcript: Transcript) => void; onClose: () => void }) {
  const api = useChatApi();
  const words = useWording();
  const [cursor, setCursor] = useState<string>();
  const [list, setList] = useState<Listed>();
  const [failed, setFailed] = useState(false);

  useEffect(() => {
    api.listConversations({ query: { cursor } }).then(
      (page) => setList((shown) => ({ ...page, items: [...(cursor ? (shown?.items ?? []) : []), ...page.items] })),
      // Somebody who has never written is not a visitor yet.
      (error: ApiError) => (error.status === 401 ? setList({ items: [], next_cursor: null }) : setFailed(true)),
    );
  }, [api, cursor]);

  const open = (id: string) => api.getTranscript({ params: { id } }).then(onOpen, () => setFailed(true));

  return (
    <Sheet title={words.conversations} onClose={onClose}>
      {failed && (
        <p role="alert" className="text-danger">
          {words.failed}
        </p>
      )}
      {!failed && !list?.items.length && <p className="text-muted">{list ? words.noConversations : words.loading}</p>}
      <div className="-m-2 flex flex-col">
        {list?.items.map(({ id, title, updated_at }) => (
          <button
            key={id}
            type="button"
            className="rounded-lg px-3 py-2.5 text-left hover:bg-subtle"
            onClick={() => open(id)}
          >
            <span className="block truncate font-medium">{title || words.person}</span>
            <span className="text-muted text-xs">
              {new Date(updated_at).toLocaleString(words.tag, { dateStyle: 'medium', timeStyle: 'short' })}
            </span>
          </button>
        ))}
      </div>
      {list?.next_cursor && (
        <Chip className="self-center" onClick={() => setCursor(list.next_cursor ?? undefined)}>
          {words.more}
        </Chip>
      )}
    </Sheet>
  );
}
