import type { Route } from '../route';

export const runsRoutes: Route[] = [];
