import type { Route } from '../route';

export const knowledgeRoutes: Route[] = [];
