'use client';

import { useState } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { HoursForm } from '@/components/desk-settings/hours-form';
import { Button } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { Actions, Field, Form, Input, Textarea } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';
import { getApprovalSettings, setApprovalSettings } from '@/lib/protocol/api/approvals';
import {
  type DeskSettings,
  getDeskSettings,
  reasonLabels,
  saveDeskSettings,
  tryHandover,
} from '@/lib/protocol/api/desk-inbox';

function PhrasesForm({ settings }: { settings: DeskSettings }) {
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

function Trial() {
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

function ExpiryForm() {
  const save = useAction(setApprovalSettings, { success: 'Expiry saved' });
  return (
    <Loaded query={useApi(getApprovalSettings)}>
      {({ expire_hours }) => (
        <Form onSubmit={(data) => save.run({ body: { expire_hours: Number(data.get('hours')) } })}>
          <Field label="Hours until a request expires" hint="It applies to new requests.">
            <Input
              required
              name="hours"
              type="number"
              step="any"
              min={0}
              className="w-32"
              defaultValue={expire_hours}
            />
          </Field>
          <Actions>
            <Button type="submit" loading={save.pending}>
              Save expiry
            </Button>
          </Actions>
        </Form>
      )}
    </Loaded>
  );
}

export default function DeskSettingsPage() {
  return (
    <Loaded query={useApi(getDeskSettings)}>
      {(settings) => (
        <>
          <Section
            title="Business hours"
            description="The agent answers around the clock. These say when a person does."
          >
            <Card>
              <HoursForm settings={settings} />
            </Card>
          </Section>
          <Section
            title="Hand-over"
            description="Requests for a person, complaints, compensation, lawyers and police always reach the inbox, in English and Chinese."
          >
            <Card>
              <PhrasesForm settings={settings} />
            </Card>
            <Card>
              <Trial />
            </Card>
          </Section>
          <Section
            title="Approvals"
            description="When nobody decides in time, nothing is done and the customer is told."
          >
            <Card>
              <ExpiryForm />
            </Card>
          </Section>
        </>
      )}
    </Loaded>
  );
}
