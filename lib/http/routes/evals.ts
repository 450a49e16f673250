import type { Route } from '../route';

export const evalsRoutes: Route[] = [];
