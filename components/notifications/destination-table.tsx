'use client';

import { Pencil, Trash2 } from 'lucide-react';
import { useAction } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';
import {
  type Destination,
  notificationType,
  removeDestination,
  testDestination,
} from '@/lib/protocol/api/desk-notifications';
import { DestinationDialog, eventLabels } from './destination-dialog';

function RowActions({ destination }: { destination: Destination }) {
  const params = { id: destination.id };
  const remove = useAction(removeDestination, { success: 'Destination removed' });
  const test = useAction(testDestination, {
    onSuccess: ({ error }) => (error ? toast.error(error) : toast.success('The test was delivered')),
  });
  return (
    <div className="flex justify-end gap-1">
      <Button size="sm" loading={test.pending} onClick={() => test.run({ params })}>
        Test
      </Button>
      <DestinationDialog channel={destination.channel} existing={destination}>
        <Button size="sm" variant="ghost" icon={Pencil} aria-label={`Edit ${destination.address}`} />
      </DestinationDialog>
      <Confirm
        danger
        title="Remove this destination?"
        description="It gets nothing more, including what is still waiting for a retry."
        action="Remove destination"
        onConfirm={() => remove.run({ params })}
      >
        <Button size="sm" variant="ghost" icon={Trash2} aria-label={`Remove ${destination.address}`} />
      </Confirm>
    </div>
  );
}

const describeEvents = ({ events }: Destination) =>
  notificationType.options.every((type) => events.includes(type))
    ? 'Everything'
    : events.map((type) => eventLabels[type]).join(', ');

export function DestinationTable({ destinations }: { destinations: Destination[] }) {
  return (
    <Table
      label="Destinations"
      rows={destinations}
      rowKey={({ id }) => id}
      columns={[
        { header: 'Address', grow: true, cell: ({ address }) => address },
        { header: 'Receives', wide: true, cell: describeEvents, className: 'max-w-64 truncate text-muted' },
        {
          header: 'State',
          cell: ({ enabled }) => <Badge tone={enabled ? 'success' : 'neutral'}>{enabled ? 'On' : 'Off'}</Badge>,
        },
        { header: '', cell: (destination) => <RowActions destination={destination} /> },
      ]}
    />
  );
}
