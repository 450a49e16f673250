'use client';

import { useParams } from 'next/navigation';
import { useApi } from '@/components/api/hooks';
import { ToolView } from '@/components/tools/tool-view';
import { Loaded } from '@/components/ui/states';
import { getTool } from '@/lib/protocol/api/tools';

export default function ToolPage() {
  const { name } = useParams<{ name: string }>();
  const tool = useApi(getTool, { params: { name } }, { live: ['tools'] });
  return <Loaded query={tool}>{(data) => <ToolView tool={data} />}</Loaded>;
}
