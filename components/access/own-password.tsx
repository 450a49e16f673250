'use client';

import { useRef } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { Actions, Field, Form, Input } from '@/components/ui/form';
import { ErrorNotice } from '@/components/ui/states';
import { changePassword } from '@/lib/protocol/api/auth';
import { NewPasswordField } from './entrance';

export function OwnPassword() {
  const form = useRef<HTMLFormElement>(null);
  const change = useAction(changePassword, {
    success: 'Password changed',
    onSuccess: () => form.current?.reset(),
    inlineError: true,
  });
  const submit = (data: FormData) =>
    change.run({ body: { current_password: String(data.get('current')), password: String(data.get('password')) } });

  return (
    <Section title="Your password" description="Changing it signs you out everywhere else.">
      <Card>
        <Form ref={form} onSubmit={submit}>
          <div className="grid gap-4 sm:grid-cols-2">
            <Field label="Current password">
              <Input name="current" type="password" autoComplete="current-password" required />
            </Field>
            <NewPasswordField label="New password" />
          </div>
          <ErrorNotice error={change.error} />
          <Actions>
            <Button type="submit" loading={change.pending}>
              Change password
            </Button>
          </Actions>
        </Form>
      </Card>
    </Section>
  );
}
