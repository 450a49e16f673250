import { useParams } from 'next/navigation';

export const KNOWLEDGE = '/console/knowledge';

export const articleHref = (id: string) => `${KNOWLEDGE}/articles/${encodeURIComponent(id)}`;
export const recallHref = (id: string) => `${KNOWLEDGE}/recall/${encodeURIComponent(id)}`;
export const importHref = (id: string) => `${KNOWLEDGE}/imports/${id}`;

/** The article in the address. Its id can be a path or a URL, and Next leaves it encoded. */
export const useArticleId = () => decodeURIComponent(useParams<{ id: string }>().id);
