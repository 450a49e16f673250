'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { ButtonLink } from '@/components/ui/button';
import { Logo } from '@/components/ui/logo';
import { getMe } from '@/lib/protocol/api/auth';

export default function CatalogueLayout({ children }: { children: ReactNode }) {
  const isStaff = useApi(getMe).data?.kind === 'staff';
  return (
    <div className="mx-auto max-w-3xl px-4">
      <nav aria-label="Site" className="flex h-14 items-center justify-between">
        <Link href="/catalogue" className="flex items-center gap-2 font-semibold">
          <Logo /> Vouch
        </Link>
        <ButtonLink variant="ghost" href={isStaff ? '/console/skills' : '/'}>
          {isStaff ? 'Back to the console' : 'Open the chat'}
        </ButtonLink>
      </nav>
      <main className="flex flex-col gap-8 pt-6 pb-16">{children}</main>
    </div>
  );
}
