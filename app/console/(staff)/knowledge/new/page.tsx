'use client';

import { NewArticle } from '@/components/knowledge/new-article';

export default function NewArticlePage() {
  return <NewArticle />;
}
