'use client';

import { Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { ArticleForm } from '@/components/knowledge/article-form';
import { KNOWLEDGE, recallHref, useArticleId } from '@/components/knowledge/links';
import { Revisions } from '@/components/knowledge/revisions';
import { ArticleBadges } from '@/components/knowledge/status';
import { Button, ButtonLink } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Confirm } from '@/components/ui/dialog';
import { formatCount } from '@/components/ui/format';
import { PageHeader, RecordPage } from '@/components/ui/page';
import { RelativeTime } from '@/components/ui/relative-time';
import { Notice } from '@/components/ui/states';
import { listRecalls } from '@/lib/protocol/api/imports-workbench';
import { type Article, deleteArticle, getArticle, saveArticle } from '@/lib/protocol/api/knowledge';

const back = { href: KNOWLEDGE, label: 'Knowledge' };

export default function ArticlePage() {
  const id = useArticleId();
  const query = useApi(getArticle, { params: { id } }, { live: ['knowledge'] });
  return (
    <RecordPage title="Article" back={back} query={query}>
      {(article) => <Editor key={id} article={article} />}
    </RecordPage>
  );
}

function Editor({ article }: { article: Article }) {
  const params = { id: article.id };
  const router = useRouter();
  // The form keeps the revision that it opened, so that an import or a colleague's save never wipes what is typed.
  const [opened, setOpened] = useState<Article>();
  const [loads, setLoads] = useState(0);
  const base = opened ?? article;
  const save = useAction(saveArticle, { success: 'Article saved', inlineError: true, onSuccess: setOpened });
  const remove = useAction(deleteArticle, { success: 'Article deleted', onSuccess: () => router.replace(KNOWLEDGE) });

  function load(next: Article | undefined) {
    if (!next) return;
    setOpened(next);
    setLoads((count) => count + 1);
  }

  return (
    <>
      <PageHeader
        title={article.title}
        back={back}
        badge={<ArticleBadges article={article} />}
        description={<Provenance article={article} />}
        actions={
          <Confirm
            title="Delete this article?"
            description="Its revisions go with it. Past runs still show what they cited."
            action="Delete article"
            danger
            onConfirm={() => remove.run({ params })}
          >
            <Button variant="danger" icon={Trash2}>
              Delete
            </Button>
          </Confirm>
        }
      />
      <RecallNotice id={article.id} />
      {article.revision > base.revision && (
        <Notice
          tone="warning"
          title="This article has changed since you opened it"
          action={
            <Button size="sm" onClick={() => load(article)}>
              Load the new text
            </Button>
          }
        >
          Copy anything that you want to keep first.
        </Notice>
      )}
      <div onInput={() => setOpened(base)}>
        <ArticleForm
          key={loads}
          initial={base}
          saving={save}
          onSave={(draft) => save.run({ params, body: { ...draft, base_revision: base.revision } })}
        />
      </div>
      <Section title="Revisions">
        <Revisions
          article={article}
          onRestore={({ title, markdown }) =>
            save.run({ params, body: { title, markdown, base_revision: article.revision } }).then(load)
          }
        />
      </Section>
    </>
  );
}

function Provenance({ article }: { article: Article }) {
  return (
    <span>
      Revision {article.revision}, changed <RelativeTime time={article.updated_at} />.{' '}
      {article.sample && 'Saving it makes it your own, and withdraws the rest of the sample shop.'}
      {article.source &&
        `Imported from ${article.url ?? article.source}. Importing that again replaces edits made here.`}
    </span>
  );
}

function RecallNotice({ id }: { id: string }) {
  const [recall] = useApi(listRecalls, { query: { document_id: id } }, { live: ['knowledge'] }).data?.items ?? [];
  if (!recall) return null;
  const action = (
    <ButtonLink href={recallHref(id)} size="sm">
      Review answers
    </ButtonLink>
  );
  return (
    <Notice tone="warning" action={action}>
      {formatCount(recall.answers, 'answer')} cited text that has since changed.
    </Notice>
  );
}
