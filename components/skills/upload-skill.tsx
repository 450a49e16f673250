'use client';

import { Upload } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useAction } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { DropZone } from '@/components/ui/drop-zone';
import { ErrorNotice } from '@/components/ui/states';
import { uploadSkill } from '@/lib/protocol/api/skills';
import { versionHref } from './labels';

export function UploadSkill() {
  const router = useRouter();
  const [open, setOpen] = useState(false);
  const upload = useAction(uploadSkill, {
    success: 'Draft created',
    inlineError: true,
    onSuccess({ name, version }) {
      setOpen(false);
      router.push(versionHref(name, version));
    },
  });
  return (
    <Dialog
      title="Upload a skill"
      description="It becomes a draft of the skill that its SKILL.md names. Its scripts are stored, and never run here."
      open={open}
      onOpenChange={setOpen}
      trigger={<Button icon={Upload}>Upload ZIP</Button>}
    >
      <DropZone
        label="Choose or drop a ZIP"
        hint="Up to 25 MB"
        accept=".zip,.skill"
        disabled={upload.pending}
        onFiles={(files) => upload.run({ files })}
      />
      <ErrorNotice error={upload.error} />
    </Dialog>
  );
}
