'use client';

import { useEffect, useState } from 'react';
import { formatDateTime, formatRelative } from './format';

/** "5m ago", kept current, with the exact time on hover. */
export function RelativeTime({ time }: { time: string | number | Date }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), 30_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={new Date(time).toISOString()} title={formatDateTime(time)} className="whitespace-nowrap">
      {formatRelative(time, Date.now())}
    </time>
  );
}
