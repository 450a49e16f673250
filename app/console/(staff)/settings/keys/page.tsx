'use client';

import { KeyTable } from '@/components/access/key-table';
import { NewKey } from '@/components/access/new-key';
import { useApi } from '@/components/api/hooks';
import { Section } from '@/components/ui/card';
import { Loaded, Notice } from '@/components/ui/states';
import { getMe } from '@/lib/protocol/api/auth';

export default function KeysPage() {
  const me = useApi(getMe);
  const mayManage = me.data?.scopes.includes('keys:write');
  return (
    <Section
      title="API keys"
      description="Keys let programs and MCP clients act within the scopes that you choose."
      actions={mayManage && <NewKey />}
    >
      <Loaded query={me}>{() => (mayManage ? <KeyTable /> : <Notice>Ask an owner if you need a key.</Notice>)}</Loaded>
    </Section>
  );
}
