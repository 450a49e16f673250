import { useState } from 'react';
import { Loaded } from '@/components/ui/states';
import { Ranking } from './ranking';
import { ModeNotice, useKnowledgeStatus } from './status';
import { Threshold } from './threshold';

export function Workbench() {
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
