'use client';

import { ArticleList } from '@/components/knowledge/article-list';

export default function ArticlesPage() {
  return <ArticleList />;
}
