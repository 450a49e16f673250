'use client';

import { useState } from 'react';
import { Ranking } from '@/components/knowledge/ranking';
import { ModeNotice, useKnowledgeStatus } from '@/components/knowledge/status';
import { Threshold } from '@/components/knowledge/threshold';
import { Loaded } from '@/components/ui/states';

export default function WorkbenchPage() {
  const status = useKnowledgeStatus();
  const [tried, setTried] = useState<number>();
  return (
    <>
      <ModeNotice />
      <Loaded query={status}>
        {({ threshold: saved }) => (
          <div className="grid items-start gap-8 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            <Ranking threshold={tried ?? saved} />
            <Threshold saved={saved} value={tried ?? saved} onChange={setTried} />
          </div>
        )}
      </Loaded>
    </>
  );
}
