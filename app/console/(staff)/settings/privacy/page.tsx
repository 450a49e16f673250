'use client';

import { Download, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { urlOf } from '@/components/api/client';
import { useAction, useApi } from '@/components/api/hooks';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { Confirm } from '@/components/ui/dialog';
import { Actions, Field, Form, Input, Select } from '@/components/ui/form';
import { formatCount } from '@/components/ui/format';
import { Loaded, Notice } from '@/components/ui/states';
import { useFilters } from '@/components/ui/use-filters';
import {
  eraseCustomer,
  exportCustomer,
  findCustomer,
  getPrivacySettings,
  savePrivacySettings,
} from '@/lib/protocol/api/desk-privacy';

function Customer({ customer }: { customer: string }) {
  const query = { customer };
  const erase = useAction(eraseCustomer, { success: 'Customer erased' });
  return (
    <Loaded query={useApi(findCustomer, { query })}>
      {({ conversations }) =>
        conversations === 0 ? (
          <Notice>Nothing is stored under this id or address.</Notice>
        ) : (
          <Actions className="border-t pt-4">
            <p className="wrap-anywhere mr-auto">
              {formatCount(conversations, 'conversation')} with {customer}
            </p>
            <ButtonLink icon={Download} href={urlOf(exportCustomer, { query })}>
              Export
            </ButtonLink>
            <Confirm
              danger
              title={`Erase ${customer}?`}
              description="Their messages, tickets' text, notes, remembered facts and the evaluation cases made from them are removed for good."
              action="Erase customer"
              onConfirm={() => erase.run({ body: query })}
            >
              <Button variant="danger" icon={Trash2}>
                Erase
              </Button>
            </Confirm>
          </Actions>
        )
      }
    </Loaded>
  );
}

function Retention({ saved }: { saved: number | null }) {
  const [days, setDays] = useState(saved);
  const save = useAction(savePrivacySettings, { success: 'Retention saved' });
  const choices = [...new Set([30, 90, 180, 365, 730, saved ?? 30])].sort((a, b) => a - b);
  const consequence = days
    ? `Within the hour, conversations that have been quiet for ${formatCount(days, 'day')} are erased for good.`
    : 'Conversations are kept until you erase them.';
  return (
    <div className="grid gap-4">
      <Field
        label="Keep conversations"
        hint="One with an open hand-over, approval or ticket is kept until that is done."
      >
        <Select className="sm:w-72" value={days ?? 0} onChange={(event) => setDays(Number(event.target.value) || null)}>
          <option value={0}>Until they are erased</option>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              For {formatCount(choice, 'day')}
            </option>
          ))}
        </Select>
      </Field>
      <Actions>
        <Confirm
          danger={days !== null}
          title="Change the retention?"
          description={consequence}
          action="Change retention"
          onConfirm={() => save.run({ body: { retention_days: days } })}
        >
          <Button disabled={days === saved}>Save retention</Button>
        </Confirm>
      </Actions>
    </div>
  );
}

export default function PrivacyPage() {
  const [{ customer }, setFilters] = useFilters({ customer: '' });
  const settings = useApi(getPrivacySettings);
  return (
    <>
      <Section
        title="Export or erase a customer"
        description="For a single conversation, use Export or Erase beside it in the inbox."
      >
        <Card className="grid gap-4">
          <Form onSubmit={(data) => setFilters({ customer: String(data.get('customer')).trim() })}>
            <Field
              label="Customer"
              hint="The id that your site signs them in with, or an email address that they left."
            >
              <div className="flex gap-2">
                <Input required name="customer" defaultValue={customer} />
                <Button type="submit">Find</Button>
              </div>
            </Field>
          </Form>
          {customer && <Customer customer={customer} />}
        </Card>
      </Section>
      <Section title="Retention" description="Erasure removes what was said. The overview's counts and times stay.">
        <Card>
          <Loaded query={settings}>{({ retention_days }) => <Retention saved={retention_days} />}</Loaded>
        </Card>
      </Section>
    </>
  );
}
