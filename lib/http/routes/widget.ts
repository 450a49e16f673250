import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageRoot } from '@/lib/platform/paths';
import { getLauncher, getWidget, getWidgetSettings, saveWidgetSettings } from '@/lib/protocol/api/widget';
import { textColourOn } from '@/lib/protocol/colour';
import { json } from '../responses';
import { type Route, route } from '../route';

let launcher: string | undefined;

export const widgetRoutes: Route[] = [
  route(getLauncher, async () => {
    launcher ??= await readFile(join(packageRoot, 'lib/http/widget-launcher.js'), 'utf8');
    const headers = { 'content-type': 'text/javascript; charset=utf-8', 'cache-control': 'public, max-age=3600' };
    return new Response(launcher, { headers });
  }),

  route(getWidget, async ({ runtime, request }) => {
    const { allowed_origins, ...appearance } = runtime.widget.settings.get();
    const sample = await runtime.knowledge.sampleActive();
    const response = json({ ...appearance, text_colour: textColourOn(appearance.colour), sample });
    // The launcher draws its button only where it can read this, so no site gets a button that opens a blocked frame.
    const origin = request.headers.get('origin');
    if (origin && allowed_origins.includes(origin)) response.headers.set('access-control-allow-origin', origin);
    return response;
  }),

  route(getWidgetSettings, ({ runtime }) => runtime.widget.settings.get()),

  route(saveWidgetSettings, async ({ runtime, principal, body }) => {
    const saved = await runtime.widget.settings.set(body);
    const detail = { allowed_origins: saved.allowed_origins };
    await runtime.audit(runtime.db, principal, { action: 'widget.changed', subject: 'settings:widget', detail });
    return saved;
  }),
];
