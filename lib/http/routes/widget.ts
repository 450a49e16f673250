import type { Route } from '../route';

export const widgetRoutes: Route[] = [];
