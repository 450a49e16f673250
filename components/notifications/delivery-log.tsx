'use client';

import { Send } from 'lucide-react';
import { useAction, usePagedApi } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Select } from '@/components/ui/form';
import { formatCount, formatName } from '@/components/ui/format';
import { RelativeTime } from '@/components/ui/relative-time';
import { Empty, Paged } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { useFilters } from '@/components/ui/use-filters';
import { type Delivery, delivery, listDeliveries, retryDelivery } from '@/lib/protocol/api/desk-notifications';

const tones = { pending: 'accent', delivered: 'success', failed: 'danger' } as const;

function Summary({ type, address, error, attempts, next_attempt_at }: Delivery) {
  return (
    <>
      <p className="truncate">
        {formatName(type)} <span className="text-muted">to {address}</span>
      </p>
      {error && (
        <p className="wrap-anywhere whitespace-normal text-muted text-xs">
          {error} ({formatCount(attempts, 'attempt')}
          {next_attempt_at && (
            <>
              , next <RelativeTime time={next_attempt_at} />
            </>
          )}
          )
        </p>
      )}
    </>
  );
}

export function DeliveryLog() {
  const [{ status }, setFilters] = useFilters({ status: '' });
  const query = { status: delivery.shape.status.safeParse(status).data };
  const list = usePagedApi(listDeliveries, { query }, { live: ['deliveries'] });
  const retry = useAction(retryDelivery, { success: 'Trying again' });

  const filter = (
    <Select aria-label="Status" value={status} onChange={(event) => setFilters({ status: event.target.value })}>
      <option value="">Any status</option>
      {delivery.shape.status.options.map((option) => (
        <option key={option} value={option}>
          {formatName(option)}
        </option>
      ))}
    </Select>
  );
  const empty = (
    <Empty icon={Send} title="No deliveries">
      Press Test on a destination to see one here.
    </Empty>
  );

  return (
    <Section title="Delivery log" description="A failed delivery is retried for about two days." actions={filter}>
      <Paged list={list} empty={empty}>
        {(deliveries) => (
          <Table
            label="Deliveries"
            rows={deliveries}
            rowKey={({ id }) => id}
            columns={[
              { header: 'Delivery', grow: true, cell: (row) => <Summary {...row} /> },
              { header: 'Status', cell: (row) => <Badge tone={tones[row.status]}>{formatName(row.status)}</Badge> },
              { header: 'Created', wide: true, cell: (row) => <RelativeTime time={row.created_at} /> },
              {
                header: '',
                cell: ({ id, error }) =>
                  error && (
                    <Button size="sm" disabled={retry.pending} onClick={() => retry.run({ params: { id } })}>
                      Retry
                    </Button>
                  ),
              },
            ]}
          />
        )}
      </Paged>
    </Section>
  );
}
