'use client';

import Link from 'next/link';
import { KeyTable } from '@/components/access/key-table';
import { NewKey } from '@/components/access/new-key';
import { OwnersOnly } from '@/components/access/owners';
import { Section } from '@/components/ui/card';

export default function KeysPage() {
  const description = (
    <>
      Keys let programs and MCP clients call the{' '}
      <Link href="/reference" className="link">
        API
      </Link>{' '}
      within the scopes that you choose.
    </>
  );
  return (
    <OwnersOnly>
      <Section title="API keys" description={description} actions={<NewKey />}>
        <KeyTable />
      </Section>
    </OwnersOnly>
  );
}
