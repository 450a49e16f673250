import type { ReactNode } from 'react';

/** A whole-page message, with the ways onward as children. */
export function DeadEnd({ title, text, children }: { title: string; text: string; children: ReactNode }) {
  return (
    <main className="grid min-h-dvh place-content-center gap-2 p-6 text-center">
      <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
      <p className="text-muted">{text}</p>
      <p className="mt-3 flex justify-center gap-5">{children}</p>
    </main>
  );
}
