import type { ReactNode } from 'react';
import { useWording } from './wording';

export function CustomerBubble({ text, faded }: { text: string; faded?: boolean }) {
  const words = useWording();
  return (
    <p
      className={`max-w-[85%] self-end whitespace-pre-wrap rounded-2xl rounded-br-md px-3.5 py-2 leading-relaxed ${
        faded ? 'bg-subtle' : 'bg-brand text-brand-foreground'
      }`}
    >
      <span className="sr-only">{words.you}: </span>
      {text}
    </p>
  );
}

/** A message from our side. It always says whether an AI or a person wrote it. */
export function ReplyBubble({ from, children }: { from: string; children: ReactNode }) {
  return (
    <div className="max-w-[92%] self-start">
      <p className="mb-1 line-clamp-2 px-1 text-muted text-xs">{from}</p>
      <div className="flex w-fit max-w-full flex-col gap-2 rounded-2xl rounded-tl-md bg-subtle px-3.5 py-2.5">
        {children}
      </div>
    </div>
  );
}

export function Notice({ children }: { children: ReactNode }) {
  return <p className="max-w-md self-center px-4 text-center text-[13px] text-muted">{children}</p>;
}
