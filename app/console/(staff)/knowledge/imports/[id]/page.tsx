'use client';

import { ImportView } from '@/components/knowledge/import-view';

export default function ImportPage() {
  return <ImportView />;
}
