import type { Route } from '../route';

export const authRoutes: Route[] = [];
