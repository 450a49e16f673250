import type { Route } from '../route';

export const entrancesRoutes: Route[] = [];
