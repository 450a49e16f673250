// The Vouch widget: a button, and the chat in a frame once it is pressed. See docs/widget.md.
(() => {
  if (window.Vouch) return;
  const { src, dataset } = document.currentScript;
  const { origin } = new URL(src);
  const lang = dataset.lang || document.documentElement.lang || navigator.language;
  const label = /^zh/i.test(lang) ? '在线客服' : 'Support chat';
  let customer = window.vouchToken || dataset.token || null;
  let frame;

  // Storage can be blocked, and then the conversation lasts as long as the page.
  const stored = (area, name, value) => {
    const key = `vouch.${name}:${origin}`;
    try {
      if (value === undefined) return window[area].getItem(key);
      if (value) window[area].setItem(key, value);
      else window[area].removeItem(key);
    } catch {}
    return null;
  };

  const host = document.createElement('vouch-widget');
  const root = host.attachShadow({ mode: 'open' });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial !important }
    button, iframe { position: fixed; right: 20px; z-index: 2147483000; border: 0; box-shadow: 0 6px 32px #0004 }
    button { bottom: 20px; width: 56px; height: 56px; padding: 15px; border-radius: 50%; cursor: pointer }
    .unread::after { content: ''; position: absolute; inset: 0 0 auto auto; padding: 7px; border-radius: 50%; background: #e11 }
    iframe { bottom: 88px; width: 400px; height: min(680px, 100dvh - 108px); border-radius: 16px; background: #fff }
    @media (max-width: 480px), (max-height: 480px) { iframe { inset: 0; width: 100%; height: 100%; border-radius: 0 } }`);
  root.adoptedStyleSheets = [sheet];

  const button = root.appendChild(document.createElement('button'));
  const shape = (tag) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const icon = button.appendChild(shape('svg'));
  const path = icon.appendChild(shape('path'));
  icon.setAttribute('viewBox', '0 0 24 24');
  icon.style.cssText = 'fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round';
  button.setAttribute('aria-label', label);
  button.onclick = () => show(!isOpen(), true);

  const isOpen = () => Boolean(frame && !frame.hidden);

  function show(open, focus) {
    if (open && !frame) {
      frame = document.createElement('iframe');
      frame.title = label;
      frame.src = `${origin}/widget?lang=${encodeURIComponent(lang)}`;
      root.append(frame);
    }
    if (frame) frame.hidden = !open;
    if (focus) (open ? frame : button).focus();
    button.className = '';
    button.setAttribute('aria-expanded', open);
    path.setAttribute('d', open ? 'm5 9 7 7 7-7' : 'M6 3h12a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3H9l-6 5V6a3 3 0 0 1 3-3z');
    stored('sessionStorage', 'open', open);
  }

  addEventListener('message', async ({ source, origin: sender, data }) => {
    if (!frame || source !== frame.contentWindow || sender !== origin) return;
    if (data.vouch === 'close') show(false, true);
    if (data.vouch === 'reply' && !isOpen()) button.className = 'unread';
    if (data.vouch === 'visitor') stored('localStorage', 'visitor', data.token);
    if (data.vouch !== 'identify') return;
    const jwt = await Promise.resolve(customer)
      .then((given) => (given?.call ? given() : given))
      .catch(() => null);
    // Whoever uses this browser after a customer signs out must not get the chat from before they signed in.
    const visitor = stored('localStorage', 'visitor', jwt ? null : undefined);
    source.postMessage({ vouch: 'identity', customer: jwt || null, visitor }, origin);
  });

  window.Vouch = {
    open: () => show(true, true),
    close: () => show(false),
    identify(token = null) {
      if (token === customer && !token?.call) return;
      const open = isOpen();
      if (customer) stored('localStorage', 'visitor', null);
      customer = token;
      frame?.remove();
      frame = null;
      show(open);
    },
  };

  fetch(`${origin}/api/widget`, { credentials: 'omit' })
    .then((response) => response.json())
    .then(({ colour, text_colour }) => {
      Object.assign(button.style, { background: colour, color: text_colour });
      (document.body || document.documentElement).append(host);
      show(isOpen() || Boolean(stored('sessionStorage', 'open')));
    })
    .catch(() => console.warn(`Vouch: ${origin} is unreachable, or does not allow ${location.origin}.`));
})();
