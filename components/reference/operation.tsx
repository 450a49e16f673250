'use client';

import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { CodeBlock } from '@/components/ui/code';
import { type ApiDocument, type Content, describeAccess, type Operation, type Schema } from './document';
import { Fields } from './fields';

const METHOD_TONES: Record<string, Tone> = { GET: 'accent', POST: 'success', DELETE: 'danger' };

interface Props {
  operation: Operation;
  document: ApiDocument;
}

export function OperationRow({ operation, document }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details
      id={operation.operationId}
      className="group/operation"
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="flex list-none items-start gap-3 px-4 py-3 hover:bg-subtle/60">
        <Badge tone={METHOD_TONES[operation.method] ?? 'warning'} className="w-16 justify-center font-mono">
          {operation.method}
        </Badge>
        <span className="grid flex-1 gap-0.5">
          <span className="font-medium font-mono text-xs/5">{operation.path}</span>
          <span className="text-muted">{operation.summary}</span>
        </span>
        <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted group-open/operation:rotate-90" />
      </summary>
      {open && <Details operation={operation} document={document} />}
    </details>
  );
}

function Details({ operation, document }: Props) {
  const resolve = (schema: Schema = {}) => document.components.schemas[schema.$ref?.split('/').at(-1) ?? ''] ?? schema;
  const content = (title: string, given: Content = {}) =>
    Object.entries(given).map(([mediaType, { schema }]) => (
      <Part key={title} title={title} note={mediaType}>
        <Fields schema={resolve(schema)} />
      </Part>
    ));
  const query = operation.parameters.filter((parameter) => parameter.in === 'query');
  const properties = Object.fromEntries(query.map(({ name, schema }) => [name, schema]));
  const required = query.filter((parameter) => parameter.required).map(({ name }) => name);
  return (
    <div className="grid gap-4 p-4 pt-3">
      <p>{describeAccess(operation)}</p>
      {query.length > 0 && (
        <Part title="Query">
          <Fields schema={{ properties, required }} />
        </Part>
      )}
      {content('Body', operation.requestBody?.content)}
      {Object.entries(operation.responses).map(([status, response]) => content(`Response ${status}`, response.content))}
      <CodeBlock>{curlFor(operation)}</CodeBlock>
    </div>
  );
}

function Part({ title, note, children }: { title: string; note?: string; children: ReactNode }) {
  return (
    <div className="grid gap-1.5">
      <h3 className="font-medium">
        {title} <span className="font-normal text-muted text-xs">{note}</span>
      </h3>
      {children}
    </div>
  );
}

function curlFor({ method, path, security, requestBody }: Operation): string {
  const json = requestBody?.content['application/json'];
  const skeleton = JSON.stringify(Object.fromEntries((json?.schema?.required ?? []).map((name) => [name, '…'])));
  const address = location.origin + path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase());
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}${address}`,
    security.some((option) => option.key) && '-H "Authorization: Bearer $VOUCH_API_KEY"',
    requestBody && (json ? `--json '${skeleton}'` : '-F file=@FILE'),
  ]
    .filter(Boolean)
    .join(' \\\n  ');
}
