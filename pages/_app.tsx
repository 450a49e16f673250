import type { AppProps } from 'next/app';
import Head from 'next/head';
import '@/app/globals.css';

// The two pages that customers load use the Pages Router, as its runtime is over 20 KB smaller, compressed.
export default function CustomerApp({ Component, pageProps }: AppProps) {
  return (
    <>
      <Head>
        <title>Support</title>
        <link rel="icon" href="/icon.svg" />
        {/* The on-screen keyboard shrinks the page, so the composer stays in view. */}
        <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
      </Head>
      <Component {...pageProps} />
    </>
  );
}
