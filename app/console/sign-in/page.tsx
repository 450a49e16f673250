'use client';

import { Entrance, EntranceForm } from '@/components/access/entrance';
import { signIn } from '@/components/access/session';
import { Code } from '@/components/ui/code';
import { Disclosure } from '@/components/ui/disclosure';
import { Field, Input } from '@/components/ui/form';

export default function SignInPage() {
  return (
    <Entrance title="Sign in to Vouch" description="The console is for your support team.">
      <EntranceForm action="Sign in" onSubmit={signIn}>
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
      </EntranceForm>
      <Disclosure summary="No account, or a forgotten password?">
        <div className="grid gap-2 text-muted">
          <p>On a new installation, open the one-time link that Vouch printed when it started.</p>
          <p>
            Otherwise ask an owner for an invitation or a reset link. An owner who is locked out runs{' '}
            <Code>vouch reset-password</Code> on the server.
          </p>
        </div>
      </Disclosure>
    </Entrance>
  );
}
