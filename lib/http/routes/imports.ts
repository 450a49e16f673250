import type { Route } from '../route';

export const importsRoutes: Route[] = [];
