'use client';

import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { Actions, Checkbox, Field, Form, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/states';
import { createKey } from '@/lib/protocol/api/auth';
import { type Scope, scopeDescriptions, scopes } from '@/lib/protocol/scopes';

interface Created {
  key: string;
  scopes: Scope[];
}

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
      title={created ? 'Copy your key' : 'New API key'}
      description={created ? 'It is shown only this once.' : 'Give it only the scopes that its program needs.'}
      trigger={
        <Button variant="primary" icon={Plus}>
          New key
        </Button>
      }
    >
      {created ? <KeyUsage created={created} onDone={() => show(false)} /> : <KeyForm onCreated={setCreated} />}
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
      <fieldset className="grid gap-x-6 gap-y-2.5 sm:grid-cols-2">
        <legend className="mb-2 font-medium">Scopes</legend>
        {scopes.map((scope) => (
          <Checkbox
            key={scope}
            label={<span className="font-mono text-xs">{scope}</span>}
            hint={scopeDescriptions[scope]}
            checked={chosen.includes(scope)}
            onCheckedChange={(checked) =>
              setChosen(checked ? [...chosen, scope] : chosen.filter((one) => one !== scope))
            }
          />
        ))}
      </fieldset>
      {create.error && <Notice tone="danger">{create.error.message}</Notice>}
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

function KeyUsage({ created, onDone }: { created: Created; onDone: () => void }) {
  const vouch = { type: 'http', url: `${location.origin}/mcp`, headers: { Authorization: `Bearer ${created.key}` } };
  const samples = {
    Key: created.key,
    'MCP client settings (streamable HTTP)': JSON.stringify({ mcpServers: { vouch } }, null, 2),
    'From a terminal': curlExample(created),
  };
  return (
    <>
      {Object.entries(samples).map(([title, text]) => (
        <section key={title} aria-label={title} className="grid gap-1.5">
          <h3 className="font-medium">{title}</h3>
          <CodeBlock>{text}</CodeBlock>
        </section>
      ))}
      <Actions>
        <Button variant="primary" onClick={onDone}>
          Done
        </Button>
      </Actions>
    </>
  );
}
