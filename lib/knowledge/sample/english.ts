/** The English help centre of Fernway, a made-up shop for home and outdoor goods. */
export const englishArticles = [
  {
    id: 'sample-refunds',
    title: 'Refund policy',
    markdown: `You can request a refund within 30 days of delivery. The item must be unused and in its original packaging.

## When you get your money back

A refund goes back to the payment method you used for the order. It takes 5 to 7 business days to arrive after our warehouse receives the item.

## What cannot be refunded

Gift cards, engraved items and opened food containers are not refundable. The fee for express delivery is refunded only if the item was faulty.`,
  },
  {
    id: 'sample-returns',
    title: 'Returns and exchanges',
    markdown: `## How to return an item

1. Open **My orders** and choose **Return an item**.
2. Print the prepaid return label and stick it on the parcel.
3. Hand the parcel in at any post office within 14 days of printing the label.

## Who pays for return shipping

Return shipping is free with our prepaid label. If you send the parcel another way, you pay the postage.

## Exchanging for another size or colour

You can exchange an item for a different size or colour within 30 days of delivery, free of charge. Choose **Exchange** in **My orders**, and we send the replacement as soon as the carrier scans your return.`,
  },
  {
    id: 'sample-shipping',
    title: 'Shipping times and costs',
    markdown: `## How long delivery takes

Standard shipping takes 3 to 5 business days. Express shipping takes 1 to 2 business days. An order placed before 2 pm on a business day leaves our warehouse that day.

## How much shipping and delivery cost

Standard shipping costs $4.95, and is free on orders of $50 or more. Express shipping costs $12.95.`,
  },
  {
    id: 'sample-international',
    title: 'International delivery',
    markdown: `We ship internationally to Canada, the United Kingdom, the European Union, Australia, Japan and China. Delivery to these countries takes 7 to 14 business days and costs $19.95.

## Customs, duties and import taxes

Duties and import taxes are included in the total at checkout, so there is nothing to pay when the parcel arrives.`,
  },
  {
    id: 'sample-tracking',
    title: 'Tracking your order',
    markdown: `To track your order and see where it is, open **My orders** and choose **Track parcel**. We also email you a tracking number when the package leaves our warehouse. Tracking can take up to 24 hours to show its first update.

## If your parcel is late, lost or missing

If your package has not arrived 5 business days after the estimated date, ask us to open a support ticket. We trace it with the carrier, and replace a lost parcel free of charge.`,
  },
  {
    id: 'sample-change-order',
    title: 'Changing or cancelling an order',
    markdown: `## Cancel an order

You can cancel an order at no cost until it ships: open **My orders** and choose **Cancel order**. Once it has shipped it cannot be cancelled, but you can return it.

## Change the delivery address

You can change the delivery address in **My orders** until the order ships. Items cannot be added to an order, so place a new one for anything extra.`,
  },
  {
    id: 'sample-damaged',
    title: 'Damaged, faulty or wrong items',
    markdown: `If an item arrives damaged or broken, or you received the wrong item, tell us within 7 days of delivery and include a photo and your order number. We send a replacement free of charge, or refund you in full if you prefer.

Keep the item and its packaging until we reply, because the carrier may ask to inspect them.`,
  },
  {
    id: 'sample-warranty',
    title: 'Warranty and repairs',
    markdown: `Fernway products have a 2-year warranty against defects in materials and workmanship. The warranty does not cover normal wear, accidents or misuse.

## Making a warranty claim

To make a warranty claim, ask us to open a support ticket and give your order number and a description of the fault. We repair or replace the product within 15 business days of receiving it.`,
  },
  {
    id: 'sample-payments',
    title: 'Payment methods and invoices',
    markdown: `The payment methods we accept are Visa, Mastercard and American Express credit and debit cards, PayPal, Apple Pay, Alipay and WeChat Pay. We do not accept cash on delivery or cheques.

## If your card is declined or charged twice

If your payment is declined, check the billing address and expiry date of your card, then try again. If you seem to be charged twice, one of the charges is usually a temporary hold that your bank removes within 3 business days.

## Invoices and receipts

To get an invoice or receipt, open the order in **My orders** and choose **Download invoice**.`,
  },
  {
    id: 'sample-password',
    title: 'Resetting your password',
    markdown: `To reset your password, choose **Forgot password** on the sign-in page and enter your email address. We send you a reset link that works for 60 minutes. If the email does not arrive, check your spam folder.

## If you cannot log in

After 5 failed attempts to sign in, your account is locked for 15 minutes. Resetting your password unlocks it at once.`,
  },
  {
    id: 'sample-account',
    title: 'Your account and privacy',
    markdown: `## Change your email address or phone number

To change your email address or phone number, open **Account settings** and choose **Contact details**. We send a code to confirm the change.

## Delete your account

To delete your account, open **Account settings**, choose **Privacy**, then **Delete account**. We erase your personal data within 30 days, apart from invoices that we must keep by law.

## Unsubscribe from marketing emails

To unsubscribe from our newsletter, use the link at the bottom of any marketing email.`,
  },
  {
    id: 'sample-discounts',
    title: 'Discount codes and gift cards',
    markdown: `## Discount codes

Enter a discount code or coupon in the **Promo code** box at checkout. You can use one code on each order, and a code cannot be added after the order is placed.

## Gift cards

Gift cards come in amounts from $10 to $500 and never expire. To check a gift card's balance, open **Account settings** and choose **Gift cards**.`,
  },
  {
    id: 'sample-contact',
    title: 'Contacting support',
    markdown: `Our support team's opening hours are Monday to Friday, 9 am to 6 pm Eastern Time. You can contact us in this chat at any time, and we reply to a support ticket within 1 business day.

Fernway is a sample shop. Its articles disappear when you add the first article of your own.`,
  },
];
