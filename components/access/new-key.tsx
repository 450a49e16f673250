'use client';

import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Actions, Field, Form, Input } from '@/components/ui/form';
import { ShownOnce } from '@/components/ui/shown-once';
import { ErrorNotice } from '@/components/ui/states';
import { Choices } from '@/components/ui/toggles';
import { createKey } from '@/lib/protocol/api/auth';
import { type Scope, scopeDescriptions, scopes } from '@/lib/protocol/scopes';

interface Created {
  key: string;
  scopes: Scope[];
}

const scopeOptions = scopes.map((value) => ({
  value,
  label: <span className="font-mono text-xs">{value}</span>,
  hint: scopeDescriptions[value],
}));

export function NewKey() {
  const [open, setOpen] = useState(false);
  const [created, setCreated] = useState<Created>();

  function show(visible: boolean) {
    setOpen(visible);
    setCreated(undefined);
  }

  return (
    <Dialog
      wide
      open={open}
      onOpenChange={show}
      title={created ? 'Your new key' : 'New API key'}
      description={!created && 'Give it only the scopes that its program needs.'}
      trigger={
        <Button variant="primary" icon={Plus}>
          New key
        </Button>
      }
    >
      {created ? <ShownOnce texts={usageOf(created)} onDone={() => show(false)} /> : <KeyForm onCreated={setCreated} />}
    </Dialog>
  );
}

function KeyForm({ onCreated }: { onCreated: (created: Created) => void }) {
  const [chosen, setChosen] = useState<Scope[]>(['runs:write', 'kb:read']);
  const create = useAction(createKey, { onSuccess: onCreated, inlineError: true });
  return (
    <Form onSubmit={(data) => create.run({ body: { name: String(data.get('name')), scopes: chosen } })}>
      <Field label="Name">
        <Input name="name" placeholder="What will use it" autoComplete="off" required maxLength={100} />
      </Field>
      <Choices legend="Scopes" options={scopeOptions} chosen={chosen} onChange={setChosen} />
      <ErrorNotice error={create.error} />
      <Actions>
        <Button type="submit" variant="primary" loading={create.pending} disabled={chosen.length === 0}>
          Create key
        </Button>
      </Actions>
    </Form>
  );
}

function curlExample({ key, scopes }: Created): string {
  const authorization = `-H 'Authorization: Bearer ${key}'`;
  if (!scopes.includes('runs:write')) return `curl ${location.origin}/api/me \\\n  ${authorization}`;
  return [
    `curl ${location.origin}/api/skill-runs`,
    authorization,
    "-H 'Content-Type: application/json'",
    `-d '{"skill": "customer-support", "message": "How do refunds work?"}'`,
  ].join(' \\\n  ');
}

function usageOf(created: Created) {
  const vouch = { type: 'http', url: `${location.origin}/mcp`, headers: { Authorization: `Bearer ${created.key}` } };
  return {
    Key: created.key,
    'MCP client settings (streamable HTTP)': JSON.stringify({ mcpServers: { vouch } }, null, 2),
    'From a terminal': curlExample(created),
  };
}
