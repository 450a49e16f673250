'use client';

import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { Actions, Field, Form, Input, Select } from '@/components/ui/form';
import { type MailServerChange, removeMailServer, saveMailServer } from '@/lib/protocol/api/desk-notifications';

export function MailServerForm({ server }: { server: MailServerChange | null }) {
  const save = useAction(saveMailServer, { success: 'Mail server saved' });
  const remove = useAction(removeMailServer, { success: 'Mail server removed' });

  function submit(data: FormData) {
    const fields = Object.fromEntries(data) as unknown as MailServerChange;
    return save.run({ body: { ...fields, port: Number(fields.port), password: fields.password || undefined } });
  }

  return (
    <Form key={server?.host} onSubmit={submit} className="sm:grid-cols-2">
      <Field label="Host">
        <Input required name="host" placeholder="smtp.example.com" defaultValue={server?.host} />
      </Field>
      <div className="grid grid-cols-[6rem_1fr] gap-4">
        <Field label="Port">
          <Input required name="port" type="number" min={1} max={65535} defaultValue={server?.port ?? 587} />
        </Field>
        <Field label="Encryption">
          <Select name="security" defaultValue={server?.security}>
            <option value="starttls">STARTTLS (port 587)</option>
            <option value="tls">TLS (port 465)</option>
            <option value="none">None</option>
          </Select>
        </Field>
      </div>
      <Field label="User">
        <Input name="user" autoComplete="off" defaultValue={server?.user} />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="new-password" placeholder={server?.user && 'Unchanged'} />
      </Field>
      <Field label="Sender's address">
        <Input required name="from_address" type="email" defaultValue={server?.from_address} />
      </Field>
      <Field label="Sender's name">
        <Input name="from_name" defaultValue={server?.from_name} />
      </Field>
      <Actions className="sm:col-span-2">
        {server && (
          <Confirm
            danger
            title="Remove the mail server?"
            description="Neither staff nor customers will get email until you set one again."
            action="Remove mail server"
            onConfirm={() => remove.run()}
          >
            <Button variant="ghost">Remove</Button>
          </Confirm>
        )}
        <Button type="submit" loading={save.pending}>
          Save mail server
        </Button>
      </Actions>
    </Form>
  );
}
