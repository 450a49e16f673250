import type { Route } from '../route';

export const skillsRoutes: Route[] = [];
