'use client';

import { Library } from 'lucide-react';
import Link from 'next/link';
import { usePagedApi } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page';
import { Empty, Paged } from '@/components/ui/states';
import { listCatalogue } from '@/lib/protocol/api/skills';

export default function CataloguePage() {
  const list = usePagedApi(listCatalogue);
  const empty = (
    <Empty icon={Library} title="No skill is open to you">
      Sign in as a member of staff to see more.
    </Empty>
  );
  return (
    <>
      <PageHeader title="Catalogue" description="Skills that you can run here, or download for another agent." />
      <Paged list={list} empty={empty}>
        {(entries) => (
          <div className="grid gap-3 sm:grid-cols-2">
            {entries.map(({ name, version, description, can_run, sha256 }) => (
              <Card key={name} className="relative flex flex-col gap-2 hover:border-border-strong">
                <h2 className="font-semibold">
                  <Link href={`/catalogue/${name}`} className="after:absolute after:inset-0">
                    {name}
                  </Link>
                </h2>
                <p className="line-clamp-3 text-muted">{description}</p>
                <div className="mt-auto flex flex-wrap gap-1.5 pt-1">
                  <Badge>{version}</Badge>
                  {can_run && <Badge tone="accent">Run online</Badge>}
                  {sha256 && <Badge>Download</Badge>}
                </div>
              </Card>
            ))}
          </div>
        )}
      </Paged>
    </>
  );
}
