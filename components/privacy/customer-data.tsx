'use client';

import { Download, Trash2 } from 'lucide-react';
import { urlOf } from '@/components/api/client';
import { useAction, useApi } from '@/components/api/hooks';
import { Button, ButtonLink } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { Actions } from '@/components/ui/form';
import { formatCount } from '@/components/ui/format';
import { Loaded, Notice } from '@/components/ui/states';
import { eraseCustomer, exportCustomer, findCustomer } from '@/lib/protocol/api/desk-privacy';

export function CustomerData({ customer }: { customer: string }) {
  const query = { customer };
  const erase = useAction(eraseCustomer, { success: 'Customer erased' });
  return (
    <Loaded query={useApi(findCustomer, { query })}>
      {({ conversations }) =>
        conversations === 0 ? (
          <Notice>Nothing is stored under this id or address.</Notice>
        ) : (
          <Actions className="border-t pt-4">
            <p className="mr-auto">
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
