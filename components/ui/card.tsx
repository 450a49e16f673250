import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

/** A padded surface. Pass `p-0` for content that reaches its edges. */
export function Card({ className, ...rest }: ComponentProps<'div'>) {
  return <div {...rest} className={cn('min-w-0 rounded-xl border bg-surface p-4 shadow-card', className)} />;
}

interface SectionProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

/** A titled part of a page. It draws no box: put a Card or Table inside. */
export function Section({ title, description, actions, className, children }: SectionProps) {
  return (
    <section className={cn('flex min-w-0 flex-col gap-3', className)}>
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-48">
          <h2 className="font-semibold text-[15px]">{title}</h2>
          {description && <p className="mt-0.5 max-w-2xl text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** Names and values, such as a record's details. Entries without a value are left out. */
export function Facts({ items, className }: { items: Record<string, ReactNode>; className?: string }) {
  const present = Object.entries(items).filter(([, value]) => value !== null && value !== undefined && value !== false);
  return (
    <dl className={cn('grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-5 gap-y-2', className)}>
      {present.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted">{name}</dt>
          <dd className="whitespace-pre-wrap">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
