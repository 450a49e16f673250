'use client';

import { RefusedQuestions } from '@/components/knowledge/refused-questions';

export default function RefusedPage() {
  return <RefusedQuestions />;
}
