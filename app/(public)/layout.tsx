'use client';

import Link from 'next/link';
import { type ReactNode, Suspense } from 'react';
import { useApi } from '@/components/api/hooks';
import { ButtonLink } from '@/components/ui/button';
import { Logo } from '@/components/ui/logo';
import { Toaster } from '@/components/ui/toast';
import { getMe } from '@/lib/protocol/api/auth';

export default function PublicLayout({ children }: { children: ReactNode }) {
  const isStaff = useApi(getMe).data?.kind === 'staff';
  return (
    <div className="mx-auto max-w-3xl px-4">
      <nav aria-label="Site" className="flex h-14 items-center justify-between">
        <Link href="/catalogue" className="flex items-center gap-2 font-semibold">
          <Logo /> Vouch
        </Link>
        <ButtonLink variant="ghost" className="-mr-3" href={isStaff ? '/console' : '/'}>
          {isStaff ? 'Back to the console' : 'Open the chat'}
        </ButtonLink>
      </nav>
      <main className="flex flex-col gap-8 pt-6 pb-16">
        <Suspense>{children}</Suspense>
      </main>
      <Toaster />
    </div>
  );
}
