import { send } from '@/components/api/request';
import { SIGN_IN_PAGE } from '@/lib/protocol/sign-in';

/** Posts to next-auth. Its own client cannot report a refusal's reason, such as the wait after too many attempts. */
async function post(action: string, fields: object = {}) {
  const { csrfToken } = await (await send({ method: 'GET', path: '/api/auth/csrf' })).json();
  await send(
    { method: 'POST', path: `/api/auth/${action}` },
    { body: { ...fields, csrfToken }, headers: { 'x-auth-return-redirect': '1' } },
  );
}

export const signIn = (credentials: object) => post('callback/credentials', credentials);

export async function signOut() {
  await post('signout');
  location.assign(SIGN_IN_PAGE);
}

/** Goes to the page that asked for the sign-in, provided that it is one of ours. */
export function enterConsole() {
  const next = new URLSearchParams(location.search).get('next') ?? '';
  location.replace(/^\/console(?:[/?]|$)/.test(next) ? next : '/console');
}
