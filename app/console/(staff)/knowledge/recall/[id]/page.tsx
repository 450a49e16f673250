'use client';

import { RecallView } from '@/components/knowledge/recall-view';

export default function RecallPage() {
  return <RecallView />;
}
