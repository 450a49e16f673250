'use client';

import { RecallList } from '@/components/knowledge/recall-list';

export default function RecallsPage() {
  return <RecallList />;
}
