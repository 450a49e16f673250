import { openApi } from '@/lib/protocol/api/entrances';
import { describeApi } from '../openapi';
import { type Route, route } from '../route';

let document: ReturnType<typeof describeApi> | undefined;

export const entrancesRoutes: Route[] = [
  route(openApi, async () => {
    // The list of all routes includes this one, so it cannot be imported before this file has loaded.
    const { routes } = await import('./index');
    document ??= describeApi(routes.map(({ endpoint }) => endpoint));
    return document;
  }),
];
