import { pageGroups, settingsPages } from '@/components/shell/pages';
import { expect, expectAccessible, test } from '../support/browser';

const consolePages = [...pageGroups.flatMap((group) => group.pages), ...settingsPages]
  .map(({ href }) => href)
  .filter((href) => href !== '/console/settings');

test('every screen passes axe, and fits a phone', async ({ staff, product }) => {
  const visitor = product.visitor();
  const { id, conversation_id } = await visitor.ask('How long do I have to ask for a refund?');
  await visitor.ask('Please open a ticket: my lamp flickers', { conversation_id, until: 'approval.requested' });

  for (const [index, path] of [...consolePages, `/console/runs/${id}`, '/', '/console/nowhere'].entries()) {
    await test.step(path, async () => {
      // Colours are tokens that all screens share, so the two themes take turns.
      await staff.emulateMedia({ colorScheme: index % 2 ? 'dark' : 'light' });
      await staff.setViewportSize({ width: 1280, height: 800 });
      const response = await staff.goto(path);
      expect(response?.status()).toBe(path === '/console/nowhere' ? 404 : 200);
      await expect(staff.getByRole('heading', { level: 1 })).toBeVisible();
      await expectAccessible(staff);
      await expect(staff.getByText('This could not be loaded')).toHaveCount(0);

      await staff.setViewportSize({ width: 375, height: 667 });
      await expect.poll(() => staff.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
    });
  }
  await product.admin.decide('reject');
});

test('on a phone the menu leads to every page, and signs out', async ({ staff }) => {
  await staff.setViewportSize({ width: 375, height: 667 });
  await staff.goto('/console/runs');
  await expect(staff.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await staff.getByRole('button', { name: 'Menu' }).click();
  await staff.getByRole('link', { name: 'Approvals' }).click();
  await expect(staff.getByRole('heading', { name: 'Approvals' })).toBeVisible();
  await staff.getByRole('button', { name: 'Menu' }).click();
  await staff.getByRole('button', { name: 'Sign out' }).click();
  await expect(staff).toHaveURL(/sign-in/);
});
