import type { Metadata } from 'next';
import { Suspense } from 'react';
import { Reference } from '@/components/reference/reference';

export const metadata: Metadata = { title: 'API reference · Vouch' };

export default function ReferencePage() {
  return (
    <Suspense>
      <Reference />
    </Suspense>
  );
}
