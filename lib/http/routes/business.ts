import type { Route } from '../route';

export const businessRoutes: Route[] = [];
