import { Lock } from 'lucide-react';
import { useApi } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { formatCount } from '@/components/ui/format';
import { Notice } from '@/components/ui/states';
import { type ArticleSummary, getKnowledgeStatus } from '@/lib/protocol/api/knowledge';
import { KNOWLEDGE } from './links';

export const useKnowledgeStatus = () =>
  useApi(getKnowledgeStatus, {}, { live: ['knowledge', 'preferences'], poll: 5000 });

export function ModeBadge() {
  const { data } = useKnowledgeStatus();
  if (!data) return null;
  return data.mode === 'hybrid' ? <Badge tone="success">Hybrid search</Badge> : <Badge>Keyword search</Badge>;
}

/** Says when search is by keyword alone and why, or that passages are still being embedded. */
export function ModeNotice() {
  const { data } = useKnowledgeStatus();
  if (!data || (data.mode === 'hybrid' && data.pending === 0 && !data.reason)) return null;
  return (
    <Notice title={data.mode === 'keyword' ? 'Search is by keyword only' : 'Search by meaning is not up to date'}>
      {data.reason} {data.pending > 0 && `${formatCount(data.pending, 'passage')} still to be indexed by meaning.`}
    </Notice>
  );
}

export function SampleNotice() {
  const { data } = useKnowledgeStatus();
  if (!data?.sample) return null;
  const action = (
    <ButtonLink href={`${KNOWLEDGE}/imports`} variant="primary" size="sm">
      Import your articles
    </ButtonLink>
  );
  return (
    <Notice tone="accent" title="These articles belong to a sample shop" action={action}>
      They are all withdrawn when you import, write or edit your first article.
    </Notice>
  );
}

export function ArticleBadges({ article }: { article: Pick<ArticleSummary, 'visibility' | 'sample'> }) {
  return (
    <span className="flex gap-1.5">
      {article.visibility === 'internal' ? (
        <Badge tone="warning">
          <Lock />
          Internal
        </Badge>
      ) : (
        <Badge>Public</Badge>
      )}
      {article.sample && <Badge tone="accent">Sample</Badge>}
    </span>
  );
}
