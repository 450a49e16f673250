'use client';

import { OwnersOnly } from '@/components/access/owners';
import { toolsLink } from '@/components/tools/labels';
import { ToolForm } from '@/components/tools/tool-form';
import { PageHeader } from '@/components/ui/page';

export default function AddHttpToolPage() {
  return (
    <>
      <PageHeader title="Add an HTTP tool" description="You can test it once it is saved." back={toolsLink} />
      <div className="max-w-3xl">
        <OwnersOnly>
          <ToolForm />
        </OwnersOnly>
      </div>
    </>
  );
}
