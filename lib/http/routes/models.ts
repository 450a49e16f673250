import type { Route } from '../route';

export const modelsRoutes: Route[] = [];
