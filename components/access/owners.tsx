'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { ForOwners, Loaded, Notice } from '@/components/ui/states';
import { getMe } from '@/lib/protocol/api/auth';

// These only spare staff a form that would be refused. The server is what checks.

export const useIsOwner = () => useApi(getMe).data?.role === 'owner';

export function OwnersOnly({ children }: { children: ReactNode }) {
  return <Loaded query={useApi(getMe)}>{({ role }) => (role === 'owner' ? children : <ForOwners />)}</Loaded>;
}

/** Settings that staff may read, and only owners change. */
export function OwnersChange({ children }: { children: ReactNode }) {
  return (
    <Loaded query={useApi(getMe)}>
      {({ role }) => (
        <fieldset disabled={role !== 'owner'} className="flex min-w-0 flex-col gap-[inherit]">
          {role !== 'owner' && <Notice>Only an owner can change this.</Notice>}
          {children}
        </fieldset>
      )}
    </Loaded>
  );
}
