import type { Route } from '../route';
import { authRoutes } from './auth';
import { businessRoutes } from './business';
import { deskRoutes } from './desk';
import { entrancesRoutes } from './entrances';
import { evalsRoutes } from './evals';
import { importsRoutes } from './imports';
import { knowledgeRoutes } from './knowledge';
import { modelsRoutes } from './models';
import { runsRoutes } from './runs';
import { skillsRoutes } from './skills';
import { systemRoutes } from './system';
import { widgetRoutes } from './widget';

export const routes: Route[] = [
  ...systemRoutes,
  ...authRoutes,
  ...runsRoutes,
  ...importsRoutes,
  ...knowledgeRoutes,
  ...skillsRoutes,
  ...evalsRoutes,
  ...deskRoutes,
  ...widgetRoutes,
  ...modelsRoutes,
  ...businessRoutes,
  ...entrancesRoutes,
];
