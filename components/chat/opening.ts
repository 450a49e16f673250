import { ApiError, readJson, send } from '@/components/api/request';
import type { Transcript } from '@/lib/protocol/api/desk-chat';
import type { getWidget, Widget } from '@/lib/protocol/api/widget';
import { type ChatApi, createChatApi } from './chat-api';
import type { Identity } from './identity';

/** Everything that the first paint needs. The chat appears in one piece, so nothing shifts. */
export interface Opening {
  widget: Widget;
  api: ChatApi;
  transcript: Transcript | null;
}

const RETRY_MS = 2000;

/** Loads the appearance and the caller's latest conversation, trying until the server can be reached. */
export async function loadOpening(identity: Identity): Promise<Opening> {
  const api = createChatApi(identity);
  for (;;) {
    try {
      const [widget, transcript] = await Promise.all([
        send({ method: 'GET', path: '/api/widget' }, { credentials: 'omit' }).then(readJson<typeof getWidget>),
        identity.token() ? latestConversation(api) : null,
      ]);
      return { widget, api, transcript };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function latestConversation(api: ChatApi): Promise<Transcript | null> {
  try {
    const [latest] = (await api.listConversations({ query: { limit: 1 } })).items;
    const transcript = latest && (await api.getTranscript({ params: { id: latest.id } }));
    return transcript && transcript.state !== 'erased' ? transcript : null;
  } catch (error) {
    if (error instanceof ApiError && error.final) return null;
    throw error;
  }
}
