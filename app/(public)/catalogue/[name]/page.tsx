'use client';

import { Download } from 'lucide-react';
import { useParams } from 'next/navigation';
import { urlOf } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import { TrySkill } from '@/components/catalogue/try-skill';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { Markdown } from '@/components/ui/markdown';
import { PageHeader, RecordPage } from '@/components/ui/page';
import { downloadSkill, getCatalogueEntry } from '@/lib/protocol/api/skills';

const back = { href: '/catalogue', label: 'Catalogue' };

export default function CatalogueEntryPage() {
  const params = useParams<{ name: string }>();
  const query = useApi(getCatalogueEntry, { params });
  return (
    <RecordPage title="Skill" back={back} query={query}>
      {(entry) => (
        <>
          <PageHeader
            title={entry.name}
            description={entry.description}
            badge={<Badge>{entry.version}</Badge>}
            back={back}
          />
          {entry.can_run && (
            <Section title="Run it">
              <TrySkill entry={entry} />
            </Section>
          )}
          {entry.sha256 && (
            <Section
              title="Install it in another agent"
              description="Download the ZIP, then verify and unpack it into the agent’s skills folder."
              actions={
                <ButtonLink icon={Download} href={urlOf(downloadSkill, { params })}>
                  Download ZIP
                </ButtonLink>
              }
            >
              <CodeBlock>{`vouch skill install ${entry.name}-${entry.version}.zip --sha256 ${entry.sha256} --to .agents/skills`}</CodeBlock>
            </Section>
          )}
          {entry.instructions && (
            <Section title="Instructions">
              <Card>
                <Markdown>{entry.instructions}</Markdown>
              </Card>
            </Section>
          )}
        </>
      )}
    </RecordPage>
  );
}
