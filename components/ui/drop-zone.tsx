'use client';

import { Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { cn } from './cn';

interface DropZoneProps {
  label: string;
  hint?: ReactNode;
  accept?: string;
  multiple?: boolean;
  disabled?: boolean;
  onFiles: (files: File[]) => void;
}

/** A file input stretched over a box, so that clicking, dropping and the keyboard all work natively. */
export function DropZone({ label, hint, onFiles, ...rest }: DropZoneProps) {
  const [over, setOver] = useState(false);
  return (
    <div
      className={cn(
        'relative flex flex-col items-center gap-1 rounded-xl border border-border-strong border-dashed px-6 py-8 text-center',
        'outline-accent transition-colors hover:bg-subtle/60 has-disabled:opacity-60 has-focus-visible:outline-2',
        over && 'border-accent bg-accent-soft',
      )}
    >
      <Upload className="mb-1 size-5 text-muted" />
      <p className="font-medium">{label}</p>
      {hint && <p className="max-w-md text-muted text-xs">{hint}</p>}
      <input
        {...rest}
        type="file"
        aria-label={label}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          // Lets the same file be chosen again.
          target.value = '';
        }}
      />
    </div>
  );
}
