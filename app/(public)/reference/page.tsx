'use client';

import { Download, SearchX } from 'lucide-react';
import { useApi } from '@/components/api/hooks';
import { type ApiDocument, operationsOf } from '@/components/reference/document';
import { OperationRow } from '@/components/reference/operation';
import { ButtonLink } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { formatName } from '@/components/ui/format';
import { PageHeader } from '@/components/ui/page';
import { SearchInput } from '@/components/ui/search-input';
import { Empty, Loaded } from '@/components/ui/states';
import { useFilters } from '@/components/ui/use-filters';
import { openApi } from '@/lib/protocol/api/entrances';

export default function ReferencePage() {
  const query = useApi(openApi);
  const [{ q }, setFilters] = useFilters({ q: '' });
  return (
    <>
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
    </>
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
    <Section key={tag} title={formatName(tag.replaceAll('-', ' '))}>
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
