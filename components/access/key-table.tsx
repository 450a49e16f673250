'use client';

import { KeyRound } from 'lucide-react';
import { useAction, usePagedApi } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { RelativeTime } from '@/components/ui/relative-time';
import { Empty, Paged } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { type ApiKey, listKeys, revokeKey } from '@/lib/protocol/api/auth';

function Revoke({ apiKey }: { apiKey: ApiKey }) {
  const revoke = useAction(revokeKey, { success: 'Key revoked' });
  if (apiKey.revoked_at) return <Badge>Revoked</Badge>;
  return (
    <Confirm
      danger
      title={`Revoke “${apiKey.name}”?`}
      description="Programs that use this key stop working at once. This cannot be undone."
      action="Revoke key"
      onConfirm={() => revoke.run({ params: { id: apiKey.id } })}
    >
      <Button size="sm" aria-label={`Revoke ${apiKey.name}`}>
        Revoke
      </Button>
    </Confirm>
  );
}

const columns: Column<ApiKey>[] = [
  {
    header: 'Key',
    grow: true,
    cell: ({ name, hint, scopes }) => (
      <>
        <p className="truncate font-medium">
          {name} <span className="font-mono font-normal text-muted text-xs">…{hint}</span>
        </p>
        <p className="whitespace-normal text-muted text-xs">{scopes.join(', ') || 'No scopes'}</p>
      </>
    ),
  },
  {
    header: 'Created',
    wide: true,
    className: 'max-w-56 truncate text-muted',
    cell: ({ created_at, created_by }) => (
      <>
        <RelativeTime time={created_at} /> by {created_by}
      </>
    ),
  },
  {
    header: 'Last used',
    className: 'text-muted',
    cell: ({ last_used_at }) => (last_used_at ? <RelativeTime time={last_used_at} /> : 'Never'),
  },
  { header: '', align: 'right', cell: (apiKey) => <Revoke apiKey={apiKey} /> },
];

export function KeyTable() {
  const keys = usePagedApi(listKeys, {}, { live: ['keys'] });
  const empty = (
    <Empty icon={KeyRound} title="No API keys yet">
      Create one to connect an MCP client, a script or your CI.
    </Empty>
  );
  return (
    <Paged list={keys} empty={empty}>
      {(rows) => <Table label="API keys" rows={rows} rowKey={({ id }) => id} columns={columns} />}
    </Paged>
  );
}
