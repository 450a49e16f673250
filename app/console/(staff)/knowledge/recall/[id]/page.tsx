'use client';

import { MailCheck, Send } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { useAction, useApi, usePagedApi } from '@/components/api/hooks';
import { articleHref, KNOWLEDGE, useArticleId } from '@/components/knowledge/links';
import { wholeText } from '@/components/knowledge/revisions';
import { WordChanges } from '@/components/knowledge/word-changes';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { Confirm } from '@/components/ui/dialog';
import { Disclosure } from '@/components/ui/disclosure';
import { Actions, Field, Textarea } from '@/components/ui/form';
import { formatCount } from '@/components/ui/format';
import { Markdown } from '@/components/ui/markdown';
import { PageHeader } from '@/components/ui/page';
import { RelativeTime } from '@/components/ui/relative-time';
import { Empty, Paged } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { Checkbox } from '@/components/ui/toggles';
import {
  listRecalledAnswers,
  type RecalledAnswer,
  settleRecall,
  WORKBENCH_QUESTIONS,
} from '@/lib/protocol/api/imports-workbench';
import { type Article, getArticle, listArticleRevisions } from '@/lib/protocol/api/knowledge';

export default function RecallPage() {
  const params = { id: useArticleId() };
  const { data: article } = useApi(getArticle, { params }, { live: ['knowledge'] });
  const list = usePagedApi(listRecalledAnswers, { params, query: { limit: 100 } }, { live: ['knowledge'] });
  const empty = (
    <Empty icon={MailCheck} title="No answers to review">
      Every answer that cited the old text has been dealt with.
    </Empty>
  );
  return (
    <>
      <PageHeader
        title={article?.title ?? 'Answer recall'}
        back={{ href: `${KNOWLEDGE}/recall`, label: 'Answer recall' }}
        description="These customers were answered from a passage that has since changed."
        actions={<ButtonLink href={articleHref(params.id)}>Open the article</ButtonLink>}
      />
      {article && list.data?.[0] && (
        <WhatChanged article={article} since={Math.min(...list.data.map(({ revision }) => revision))} />
      )}
      <Paged list={list} empty={empty}>
        {(answers) => <Correction id={params.id} answers={answers} />}
      </Paged>
    </>
  );
}

function WhatChanged({ article, since }: { article: Article; since: number }) {
  const query = { cursor: String(since + 1), limit: 1 };
  const [cited] = useApi(listArticleRevisions, { params: { id: article.id }, query }).data?.items ?? [];
  if (!cited) return null;
  return (
    <Section title={`What changed since revision ${cited.revision}`}>
      <WordChanges before={wholeText(cited)} after={wholeText(article)} />
    </Section>
  );
}

function Correction({ id, answers }: { id: string; answers: RecalledAnswer[] }) {
  const [text, setText] = useState('');
  const [spared, setSpared] = useState<string[]>([]);
  const chosen = answers.filter(({ run_id }) => !spared.includes(run_id)).slice(0, WORKBENCH_QUESTIONS);
  const conversations = formatCount(new Set(chosen.map((answer) => answer.conversation_id)).size, 'conversation');
  const settle = useAction(settleRecall, {
    onSuccess: ({ sent, emailed }) =>
      toast.success(
        sent > 0
          ? `Correction sent to ${formatCount(sent, 'conversation')}, ${emailed} also by email`
          : 'Taken off the list',
      ),
  });
  const decide = (text: string | null) =>
    settle.run({ params: { id }, body: { text, run_ids: chosen.map(({ run_id }) => run_id) } });

  return (
    <>
      <Card className="grid gap-3">
        <Field label="Correction" hint="It appears in each chat, and is emailed to those who left an address.">
          <Textarea maxLength={4000} value={text} onChange={({ target }) => setText(target.value)} />
        </Field>
        <Actions>
          <Confirm
            title={`Leave ${conversations} uncorrected?`}
            description="They come off this list until the article changes again."
            action="Take off the list"
            onConfirm={() => decide(null)}
          >
            <Button disabled={chosen.length === 0}>No correction needed</Button>
          </Confirm>
          <Confirm
            title={`Send the correction to ${conversations}?`}
            description="It cannot be taken back."
            action="Send correction"
            onConfirm={() => decide(text)}
          >
            <Button variant="primary" icon={Send} disabled={chosen.length === 0 || !text.trim()}>
              Send to {conversations}
            </Button>
          </Confirm>
        </Actions>
      </Card>
      <Card className="divide-y p-0">
        {answers.map((answer) => (
          <Answer
            key={answer.run_id}
            answer={answer}
            checked={chosen.includes(answer)}
            onCheck={(checked) =>
              setSpared(checked ? spared.filter((id) => id !== answer.run_id) : [...spared, answer.run_id])
            }
          />
        ))}
      </Card>
    </>
  );
}

function Answer({
  answer,
  checked,
  onCheck,
}: {
  answer: RecalledAnswer;
  checked: boolean;
  onCheck: (checked: boolean) => void;
}) {
  return (
    <article className="grid gap-1.5 px-4 py-3">
      <Checkbox label={answer.question} checked={checked} onCheckedChange={onCheck} />
      <div className="grid gap-1.5 pl-6.5">
        <Markdown>{answer.answer}</Markdown>
        <p className="flex flex-wrap items-center gap-x-3 text-muted text-xs">
          <RelativeTime time={answer.answered_at} />
          <Link href={`/console/inbox?id=${answer.conversation_id}`} prefetch={false} className="link">
            Open in the inbox
          </Link>
          {answer.corrected_at && <Badge>Corrected once before</Badge>}
        </p>
        <Disclosure summary="The passage as it was cited">
          <Markdown className="text-muted">{answer.excerpts.join('\n\n')}</Markdown>
        </Disclosure>
      </div>
    </article>
  );
}
