'use client';

import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CodeBlock } from './code';

/** Detail that most readers skip. Its children are rendered only while it is open. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="min-w-0" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex min-h-6 w-fit list-none items-center gap-1 text-muted text-xs hover:text-foreground">
        <ChevronRight className={open ? 'size-3.5 shrink-0 rotate-90' : 'size-3.5 shrink-0'} />
        {summary}
      </summary>
      {open && <div className="mt-1.5 grid gap-2">{children}</div>}
    </details>
  );
}

export function RawJson({ value, summary = 'Raw JSON' }: { value: unknown; summary?: ReactNode }) {
  return (
    <Disclosure summary={summary}>
      <CodeBlock>{JSON.stringify(value ?? null, null, 2)}</CodeBlock>
    </Disclosure>
  );
}
