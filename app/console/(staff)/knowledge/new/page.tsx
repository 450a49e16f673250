'use client';

import { useRouter } from 'next/navigation';
import { useAction } from '@/components/api/hooks';
import { ArticleForm } from '@/components/knowledge/article-form';
import { articleHref, KNOWLEDGE } from '@/components/knowledge/links';
import { useKnowledgeStatus } from '@/components/knowledge/status';
import { PageHeader } from '@/components/ui/page';
import { createArticle } from '@/lib/protocol/api/knowledge';

export default function NewArticlePage() {
  const router = useRouter();
  const { data: status } = useKnowledgeStatus();
  const create = useAction(createArticle, {
    success: 'Article saved',
    inlineError: true,
    onSuccess: ({ id }) => router.replace(articleHref(id)),
  });
  return (
    <>
      <PageHeader
        title="New article"
        back={{ href: KNOWLEDGE, label: 'Knowledge' }}
        description={status?.sample && 'Saving your first article withdraws the sample shop.'}
      />
      <ArticleForm
        initial={{ title: '', markdown: '', visibility: 'public' }}
        saving={create}
        onSave={(body) => create.run({ body })}
      />
    </>
  );
}
