'use client';

import { ErrorState } from '@/components/ui/states';

/** A page that fails to draw keeps the navigation around it. */
export default function ConsoleError({ error }: { error: Error }) {
  return <ErrorState error={error} retry={() => location.reload()} />;
}
