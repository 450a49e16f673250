'use client';

import { Workbench } from '@/components/knowledge/workbench';

export default function WorkbenchPage() {
  return <Workbench />;
}
