'use client';

import type { ReactNode } from 'react';
import { useIsOwner } from '@/components/access/owners';
import { settingsPages } from '@/components/shell/pages';
import { PageHeader } from '@/components/ui/page';
import { LinkTabs } from '@/components/ui/tabs';

/** Settings pages have no header of their own: each is a list of Sections. */
export default function SettingsLayout({ children }: { children: ReactNode }) {
  const isOwner = useIsOwner();
  return (
    <>
      <PageHeader title="Settings" />
      <LinkTabs label="Settings" links={settingsPages.filter(({ forOwners }) => isOwner || !forOwners)} />
      <div className="flex max-w-4xl flex-col gap-8">{children}</div>
    </>
  );
}
