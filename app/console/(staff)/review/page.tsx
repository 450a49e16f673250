'use client';

import { DiffForm } from '@/components/review/diff-form';
import { EarlierReviews } from '@/components/review/earlier-reviews';
import { ReviewResult } from '@/components/review/review-result';
import { ButtonLink } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page';
import { useFilters } from '@/components/ui/use-filters';

export default function ReviewPage() {
  const [{ run }, setFilters] = useFilters({ run: '' });
  if (run) {
    return (
      <>
        <PageHeader
          title="Review report"
          back={{ href: '/console/review', label: 'Code review' }}
          actions={<ButtonLink href={`/console/runs/${encodeURIComponent(run)}`}>Open the run</ButtonLink>}
        />
        <ReviewResult key={run} runId={run} />
      </>
    );
  }
  return (
    <>
      <PageHeader
        title="Code review"
        description="The review that gates merge requests, on a diff that you paste. Secrets are removed before anything is stored."
      />
      <DiffForm onStarted={(id) => setFilters({ run: id })} />
      <EarlierReviews />
    </>
  );
}
