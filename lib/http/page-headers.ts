import { isSecure } from './cookies';

/** The security headers of a page. `ancestors` are the origins that may frame it. */
export function pageHeaders(request: Headers, ancestors: string[]): Record<string, string> {
  const scripts = `'unsafe-inline'${process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : ''}`;
  const policy = [
    "default-src 'self'",
    `script-src 'self' ${scripts}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${ancestors.join(' ') || "'none'"}`,
  ];
  return {
    'content-security-policy': policy.join('; '),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
    'permissions-policy': 'camera=(), microphone=(), geolocation=()',
    ...(ancestors.length === 0 && { 'x-frame-options': 'DENY' }),
    ...(isSecure(request) && { 'strict-transport-security': 'max-age=15552000' }),
  };
}
