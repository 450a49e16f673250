'use client';

import { ImportList } from '@/components/knowledge/import-list';
import { Uploader } from '@/components/knowledge/uploader';

export default function ImportsPage() {
  return (
    <>
      <Uploader />
      <ImportList />
    </>
  );
}
