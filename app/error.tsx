'use client';

import { DeadEnd } from '@/components/shell/dead-end';

export default function ErrorPage() {
  return (
    <DeadEnd title="This page ran into a problem" text="Nothing that was already saved or sent is lost.">
      <button type="button" className="link" onClick={() => location.reload()}>
        Reload the page
      </button>
    </DeadEnd>
  );
}
