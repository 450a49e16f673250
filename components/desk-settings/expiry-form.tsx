'use client';

import { useAction, useApi } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Actions, Field, Form, Input } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';
import { getApprovalSettings, setApprovalSettings } from '@/lib/protocol/api/approvals';

export function ExpiryForm() {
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
