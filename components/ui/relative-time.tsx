'use client';

import { useEffect, useState } from 'react';
import { formatDateTime, formatRelative } from './format';

/** The present time, which draws the component again as it passes. */
export function useNow(): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), 15_000);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}

/** "5m ago", kept current, with the exact time on hover. */
export function RelativeTime({ time }: { time: string }) {
  const now = useNow();
  return (
    <time dateTime={new Date(time).toISOString()} title={formatDateTime(time)} className="whitespace-nowrap">
      {formatRelative(time, now)}
    </time>
  );
}
