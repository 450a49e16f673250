'use client';

import { Braces } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { tones } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { CodeBlock } from '@/components/ui/code';
import { formatDateTime, formatDuration } from '@/components/ui/format';
import type { RunEvent } from '@/lib/protocol/events';
import { describeEvent } from './describe-event';

interface TimelineProps {
  label: string;
  events: RunEvent[];
  /** More to show under an event, such as the child run that it started. */
  below?: (event: RunEvent) => ReactNode;
}

export function Timeline({ label, events, below }: TimelineProps) {
  const start = Date.parse(events[0]?.at ?? '');
  return (
    <ol aria-label={label}>
      {events.map((event) => (
        <Entry key={event.seq} event={event} offset={Date.parse(event.at) - start}>
          {below?.(event)}
        </Entry>
      ))}
    </ol>
  );
}

function Entry({ event, offset, children }: { event: RunEvent; offset: number; children: ReactNode }) {
  const [raw, setRaw] = useState(false);
  const description = describeEvent(event);
  if (!description) return null;
  const { icon: Icon, tone = 'neutral', title, note, body } = description;
  return (
    <li className="group/entry flex gap-3">
      <div className="flex flex-col items-center">
        <Icon className={cn('size-7 shrink-0 rounded-full p-1.5', tones[tone])} />
        <div className="w-px flex-1 bg-border group-last/entry:hidden" />
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-1.5 pb-4 group-last/entry:pb-0">
        <div className="flex items-start gap-1">
          <p className="flex flex-1 flex-wrap items-baseline gap-x-2 pt-1">
            <span className="font-medium">{title}</span>
            {note && <span className="text-muted text-xs">{note}</span>}
          </p>
          <time
            dateTime={event.at}
            title={formatDateTime(event.at)}
            className="shrink-0 pt-1.5 text-muted text-xs tabular-nums"
          >
            +{formatDuration(offset)}
          </time>
          <Button
            variant="ghost"
            size="sm"
            icon={Braces}
            aria-label={`Raw JSON of event ${event.seq}`}
            aria-expanded={raw}
            onClick={() => setRaw(!raw)}
          />
        </div>
        {body}
        {event.payload === null && <p className="text-muted text-xs">The text of this step has been erased.</p>}
        {raw && <CodeBlock>{JSON.stringify(event, null, 2)}</CodeBlock>}
        {children}
      </div>
    </li>
  );
}
