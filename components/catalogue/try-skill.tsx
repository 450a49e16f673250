'use client';

import { Download } from 'lucide-react';
import { useEffect, useState } from 'react';
import { call, urlOf } from '@/components/api/client';
import { follow } from '@/components/api/event-stream';
import { useAction, useApi } from '@/components/api/hooks';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import { Markdown } from '@/components/ui/markdown';
import { ErrorNotice, Notice } from '@/components/ui/states';
import { getArtifact, listArtifacts, MAX_MESSAGE_LENGTH, startRun, streamRun } from '@/lib/protocol/api/runs';
import type { CatalogueEntry } from '@/lib/protocol/api/skills';
import type { CustomerEvent } from '@/lib/protocol/customer-view';
import { isTerminal } from '@/lib/protocol/events';
import { type Schema, SchemaForm } from './schema-form';

const messageSchema: Schema = {
  properties: { message: { type: 'string', maxLength: MAX_MESSAGE_LENGTH } },
  required: ['message'],
};

function Reply({ id }: { id: string }) {
  const [last, setLast] = useState<CustomerEvent>();
  const [error, setError] = useState<Error>();
  useEffect(() => {
    const leaving = new AbortController();
    follow<CustomerEvent>({
      signal: leaving.signal,
      open: (request) => call(streamRun, { ...request, params: { id }, query: { view: 'customer' } }),
      onEvent(event) {
        setLast(event);
        return isTerminal(event);
      },
    }).catch(setError);
    return () => leaving.abort();
  }, [id]);
  const outcome = last && 'outcome' in last ? last.outcome : undefined;
  const artifacts = useApi(listArtifacts, outcome ? { params: { id } } : null).data?.items ?? [];

  if (error) return <ErrorNotice error={error} />;
  if (outcome === undefined) {
    const isWaiting = last?.type === 'approval.requested' || last?.type === 'child.waiting';
    return (
      <Notice tone="accent">{isWaiting ? 'Waiting for a member of staff to approve an action.' : 'Working…'}</Notice>
    );
  }
  if (!outcome) return <Notice tone="warning">The run ended without a reply.</Notice>;
  return (
    <div className="grid gap-3 border-t pt-4">
      <Markdown>{outcome.text}</Markdown>
      {outcome.citations.map(({ n, title, excerpt }) => (
        <Disclosure key={n} summary={`[${n}] ${title}`}>
          <Markdown className="text-muted">{excerpt}</Markdown>
        </Disclosure>
      ))}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {artifacts.map(({ id: artifact_id, name }) => (
          <ButtonLink
            key={artifact_id}
            size="sm"
            icon={Download}
            href={urlOf(getArtifact, { params: { id, artifact_id } })}
          >
            {name}
          </ButtonLink>
        ))}
      </div>
    </div>
  );
}

export function TrySkill({ entry: { name: skill, input_schema } }: { entry: CatalogueEntry }) {
  const [runId, setRunId] = useState<string>();
  const start = useAction(startRun, { inlineError: true, onSuccess: (run) => setRunId(run.id) });
  const run = (input: Record<string, unknown>) =>
    start.run({ body: input_schema ? { skill, input } : { skill, message: String(input.message) } });
  return (
    <Card className="grid gap-4">
      <SchemaForm schema={input_schema ?? messageSchema} pending={start.pending} onSubmit={run} />
      <ErrorNotice error={start.error} />
      <div aria-live="polite" className="empty:hidden">
        {runId && <Reply key={runId} id={runId} />}
      </div>
    </Card>
  );
}
