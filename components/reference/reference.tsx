'use client';

import { Download, SearchX } from 'lucide-react';
import { useApi } from '@/components/api/hooks';
import { ButtonLink } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { SearchInput } from '@/components/ui/form';
import { formatName } from '@/components/ui/format';
import { PageHeader } from '@/components/ui/page';
import { Empty, Loaded } from '@/components/ui/states';
import { useFilters } from '@/components/ui/use-filters';
import { openApi } from '@/lib/protocol/api/entrances';
import { type ApiDocument, operationsOf } from './document';
import { OperationRow } from './operation';

export function Reference() {
  const query = useApi(openApi);
  const [{ q }, setFilters] = useFilters({ q: '' });
  return (
    <main className="mx-auto flex max-w-4xl flex-col gap-6 px-4 py-10">
      <PageHeader
        title="API reference"
        description="Send an API key as a Bearer token. A list is {items, next_cursor}, and an error is application/problem+json with a stable code."
        actions={
          <ButtonLink href={openApi.path} icon={Download}>
            OpenAPI document
          </ButtonLink>
        }
      />
      <SearchInput label="Find an endpoint" value={q} onSearch={(text) => setFilters({ q: text })} />
      <Loaded query={query}>{(document) => <Groups document={document as unknown as ApiDocument} search={q} />}</Loaded>
    </main>
  );
}

function Groups({ document, search }: { document: ApiDocument; search: string }) {
  const matching = operationsOf(document).filter(({ method, path, summary }) =>
    `${method} ${path} ${summary}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  if (matching.length === 0) {
    return (
      <Empty icon={SearchX} title="No endpoint matches">
        Try a part of its path, such as “tickets”.
      </Empty>
    );
  }
  return [...new Set(matching.flatMap(({ tags }) => tags))].sort().map((tag) => (
    <Section key={tag} title={formatName(tag)}>
      <Card className="divide-y overflow-hidden p-0">
        {matching
          .filter(({ tags }) => tags.includes(tag))
          .map((operation) => (
            <OperationRow key={operation.operationId} operation={operation} document={document} />
          ))}
      </Card>
    </Section>
  ));
}
