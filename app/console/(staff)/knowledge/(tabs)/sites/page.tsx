'use client';

import { Sites } from '@/components/knowledge/sites';

export default function SitesPage() {
  return <Sites />;
}
