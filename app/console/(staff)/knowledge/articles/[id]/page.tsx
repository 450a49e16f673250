'use client';

import { ArticleView } from '@/components/knowledge/article-view';

export default function ArticlePage() {
  return <ArticleView />;
}
