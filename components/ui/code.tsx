'use client';

import { Check, Copy } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { toast } from './toast';

function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      toast.error('The browser does not allow copying here. Select the text and copy it.');
    }
  }

  return <Button size="sm" variant="ghost" icon={copied ? Check : Copy} aria-label="Copy" onClick={copy} />;
}

/** Monospaced text that wraps, with a button to copy it. */
export function CodeBlock({ children, className }: { children: string; className?: string }) {
  return (
    <div className="relative min-w-0 rounded-lg border bg-subtle">
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll long text
        tabIndex={0}
        className={cn('max-h-96 overflow-auto whitespace-pre-wrap py-2.5 pr-10 pl-3 font-mono text-xs/5', className)}
      >
        {children}
      </pre>
      <div className="absolute top-1.5 right-1.5">
        <CopyButton text={children} />
      </div>
    </div>
  );
}

/** An id, name or path inside a sentence. */
export function Code({ children }: { children: string }) {
  return <code className="rounded bg-subtle px-1 py-0.5 font-mono text-xs">{children}</code>;
}
