'use client';

import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { Actions, Field, Select } from '@/components/ui/form';
import { formatCount } from '@/components/ui/format';
import { savePrivacySettings } from '@/lib/protocol/api/desk-privacy';

export function Retention({ saved }: { saved: number | null }) {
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
