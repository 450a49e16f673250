'use client';

import { Plug } from 'lucide-react';
import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { RawJson } from '@/components/ui/disclosure';
import { Actions, Field, Form, Input } from '@/components/ui/form';
import { Empty, ErrorNotice } from '@/components/ui/states';
import { addTool, type Connection, discoverTools, type RemoteTool } from '@/lib/protocol/api/tools';
import { HeadersField, headersIn } from './fields';

function Offer({
  tool: { name: remote_name, ...definition },
  connection,
}: {
  tool: RemoteTool;
  connection: Connection;
}) {
  const [added, setAdded] = useState<string>();
  const add = useAction(addTool, { inlineError: true, onSuccess: ({ name }) => setAdded(name) });
  const submit = (data: FormData) =>
    add.run({ body: { ...connection, ...definition, kind: 'mcp', remote_name, name: String(data.get('name')) } });

  return (
    <Card>
      <Form aria-label={remote_name} onSubmit={submit} className="gap-2">
        <h3 className="font-medium">{remote_name}</h3>
        <p className="whitespace-pre-wrap text-muted">{definition.description}</p>
        <RawJson summary="Input schema" value={definition.input_schema} />
        <ErrorNotice error={add.error} />
        <div className="flex flex-wrap items-end gap-2">
          <Field label="Name in Vouch" className="flex-1 basis-48">
            <Input
              required
              name="name"
              disabled={Boolean(added)}
              defaultValue={remote_name.replace(/[^\w-]/g, '_').slice(0, 64)}
            />
          </Field>
          {added ? (
            <ButtonLink href={`/console/tools/${added}`}>Added. Open its settings</ButtonLink>
          ) : (
            <Button type="submit" loading={add.pending}>
              Add
            </Button>
          )}
        </div>
      </Form>
    </Card>
  );
}

export function McpPicker() {
  const [found, setFound] = useState<{ connection: Connection; tools: RemoteTool[] }>();
  const discover = useAction(discoverTools, { inlineError: true });

  async function connect(data: FormData) {
    const connection = { url: String(data.get('url')).trim(), headers: headersIn(String(data.get('headers'))) };
    setFound(undefined);
    const listed = await discover.run({ body: connection });
    setFound(listed && { connection, tools: listed.items });
  }

  return (
    <div className="grid max-w-3xl gap-6">
      <Card>
        <Form onSubmit={connect}>
          <Field label="Server URL" hint="A server that speaks Streamable HTTP.">
            <Input required name="url" type="url" placeholder="https://shop.example/mcp" />
          </Field>
          <HeadersField />
          <ErrorNotice error={discover.error} />
          <Actions>
            <Button type="submit" variant="primary" loading={discover.pending}>
              List its tools
            </Button>
          </Actions>
        </Form>
      </Card>
      {found && (
        <Section title="Its tools" description="The model will read each description, so read it first yourself.">
          {found.tools.map((tool) => (
            <Offer key={tool.name} tool={tool} connection={found.connection} />
          ))}
          {found.tools.length === 0 && (
            <Empty icon={Plug} title="This server offers no tools">
              Check that the headers give access to them.
            </Empty>
          )}
        </Section>
      )}
    </div>
  );
}
