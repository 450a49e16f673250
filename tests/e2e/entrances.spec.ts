import { expect, expectAccessible, test } from '../support/browser';
import { added, githubToken } from '../support/diffs';

test('staff review a pasted diff, and find its report again', async ({ staff }) => {
  await staff.goto('/console/review');
  await staff.getByLabel('Diff').fill(added('src/pay.js', [`charge("${githubToken}"); // <b>now</b>`, 'debugger;']));
  await staff.getByRole('button', { name: 'Review', exact: true }).click();

  await expect(staff.getByText('Blocked by 1 finding')).toBeVisible();
  await expect(staff.getByText('charge("[redacted]"); // <b>now</b>')).toBeVisible();
  await expect(staff.getByText('src/pay.js:2')).toBeVisible();
  await expect(staff.getByRole('link', { name: 'GitLab Code Quality' })).toBeVisible();
  await expectAccessible(staff);

  await staff.getByRole('main').getByRole('link', { name: 'Code review' }).click();
  await staff
    .getByRole('link', { name: /Blocked by 1 finding/ })
    .first()
    .click();
  await expect(staff.getByText('src/pay.js:1')).toBeVisible();
});

test('anyone can look an endpoint up in the API reference', async ({ customer }) => {
  await customer.goto('/reference');
  await expect(customer.getByRole('heading', { name: 'Tickets' })).toBeVisible();
  await customer.getByLabel('Find an endpoint').fill('Start a run');
  await expect(customer.getByRole('heading', { name: 'Tickets' })).toBeHidden();
  await customer.getByText('/api/skill-runs', { exact: true }).click();
  await expect(customer.getByText('Needs the scope runs:write.')).toBeVisible();
  await expect(customer.getByText('when_busy')).toBeVisible();
  await expectAccessible(customer);
});
