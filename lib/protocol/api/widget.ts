import { z } from 'zod';
import { endpoint } from '../endpoint';

/** People paste whole addresses, so any path is dropped. The host is limited to what is safe in a header. */
const origin = z
  .string()
  .trim()
  .max(300)
  .transform((address) => (URL.canParse(address) ? new URL(address).origin : ''))
  .pipe(z.string().regex(/^https?:\/\/[a-z0-9._-]+(:\d+)?$/, 'Give each site in full, such as https://shop.example.'));

/** What is left empty gets the chat's own wording. */
const welcome = z.object({
  greeting: z.string().trim().max(500).default(''),
  questions: z.array(z.string().trim().min(1).max(200)).max(6).default([]),
});

export const DEFAULT_SKILL = 'customer-support';

export const appearance = z.object({
  /** The skill that answers. While it is closed to visitors, or gone, the default one does. */
  skill: z.string().min(1).max(64).default(DEFAULT_SKILL),
  name: z.string().trim().max(60).default(''),
  colour: z
    .string()
    .regex(/^#[0-9a-f]{6}$/i, 'Give a colour such as #4f46e5.')
    .default('#4f46e5'),
  en: welcome.prefault({}),
  zh: welcome.prefault({}),
});
export type Appearance = z.infer<typeof appearance>;

export const widgetSettings = appearance.extend({
  /** The sites that may show the widget. With none, only Vouch's own pages can. */
  allowed_origins: z.array(origin).max(50).default([]),
});
export type WidgetSettings = z.infer<typeof widgetSettings>;

export const widget = appearance.extend({
  /** Black or white, whichever reads better on `colour`. */
  text_colour: z.string(),
  /** The answers come from the sample shop. */
  sample: z.boolean(),
});
export type Widget = z.infer<typeof widget>;

export const getLauncher = endpoint({
  method: 'GET',
  path: '/widget.js',
  summary: 'The script that puts the widget on a page',
  scope: 'public',
  response: 'text/javascript',
});

export const getWidget = endpoint({
  method: 'GET',
  path: '/api/widget',
  summary: 'How the chat looks. Pages on the allowed origins can read it too.',
  scope: 'public',
  response: widget,
});

export const getWidgetSettings = endpoint({
  method: 'GET',
  path: '/api/settings/widget',
  summary: "Read the chat's appearance and the widget's allowed origins",
  scope: ['desk:read', 'settings:write'],
  response: widgetSettings,
});

export const saveWidgetSettings = endpoint({
  method: 'PUT',
  path: '/api/settings/widget',
  summary: "Replace the chat's appearance and the widget's allowed origins",
  scope: 'settings:write',
  body: widgetSettings,
  response: widgetSettings,
});
