import type { ReactNode } from 'react';
import { Facts } from '@/components/ui/card';

/** Any JSON value as names and values. Nothing is reworded or cut, so staff see exactly what a tool is given. */
export function Values({ value }: { value: unknown }): ReactNode {
  if (typeof value !== 'object' || value === null) return value === '' ? '""' : String(value);
  const entries = Object.entries(value);
  if (entries.length === 0) return JSON.stringify(value);
  const list = Array.isArray(value);
  const items = entries.map(([name, item]) => [
    list ? `${Number(name) + 1}.` : name,
    <Values key={name} value={item} />,
  ]);
  // In a narrow place, such as beside a conversation, each value goes under its name.
  return (
    <div className="@container">
      <Facts className="gap-y-1 @max-2xs:grid-cols-1" items={Object.fromEntries(items)} />
    </div>
  );
}
