'use client';

import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Actions, Field, Form, Input, Textarea } from '@/components/ui/form';
import { type DeskSettings, reasonLabels, saveDeskSettings, tryHandover } from '@/lib/protocol/api/desk-inbox';

export function PhrasesForm({ settings }: { settings: DeskSettings }) {
  const save = useAction(saveDeskSettings, { success: 'Phrases saved' });
  const linesOf = (data: FormData) =>
    String(data.get('phrases'))
      .split('\n')
      .filter((line) => line.trim());
  return (
    <Form onSubmit={(data) => save.run({ body: { ...settings, phrases: linesOf(data) } })}>
      <Field label="Your own phrases" hint="One a line. Letter case and punctuation do not matter.">
        <Textarea name="phrases" rows={5} placeholder="chargeback" defaultValue={settings.phrases.join('\n')} />
      </Field>
      <Actions>
        <Button type="submit" loading={save.pending}>
          Save phrases
        </Button>
      </Actions>
    </Form>
  );
}

export function HandoverTrial() {
  const [verdict, setVerdict] = useState('');
  const trial = useAction(tryHandover, {
    onSuccess: ({ reason }) =>
      setVerdict(reason ? `Handed over: ${reasonLabels[reason].toLowerCase()}.` : 'The agent would try to answer.'),
  });
  return (
    <Form onSubmit={(data) => trial.run({ body: { message: String(data.get('message')) } })} className="gap-2">
      <Field label="Try a message">
        <div className="flex gap-2">
          <Input required name="message" placeholder="This is unacceptable" onChange={() => setVerdict('')} />
          <Button type="submit" loading={trial.pending}>
            Try
          </Button>
        </div>
      </Field>
      <output className="min-h-5 text-muted">{verdict}</output>
    </Form>
  );
}
