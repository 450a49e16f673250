'use client';

import { SpendingLimits, TrafficLimits } from '@/components/access/limits-form';
import { useApi } from '@/components/api/hooks';
import { Loaded, Notice } from '@/components/ui/states';
import { getLimits, getMe } from '@/lib/protocol/api/auth';

export default function LimitsPage() {
  const query = useApi(getLimits, {}, { live: ['preferences'], poll: 10_000 });
  const me = useApi(getMe).data;
  const editable = me?.scopes.includes('settings:write') ?? false;
  return (
    <Loaded query={query}>
      {(limits) => (
        <>
          {me && !editable && <Notice>Only an owner can change these limits.</Notice>}
          <SpendingLimits limits={limits} editable={editable} />
          <TrafficLimits limits={limits} editable={editable} />
        </>
      )}
    </Loaded>
  );
}
