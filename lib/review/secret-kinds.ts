export interface SecretKind {
  id: string;
  name: string;
  /** Global. The secret is the group `value`, or else the whole match. Every repetition in it is bounded. */
  pattern: RegExp;
  /**
   * `issued`: a provider's own format, which is a leak wherever it appears.
   * `likely`: known from its context; tests and examples hold harmless ones.
   * `possible`: worth hiding and mentioning, never worth blocking.
   */
  certainty: 'issued' | 'likely' | 'possible';
  accepts?: (value: string) => boolean;
}

const PLACEHOLDER = /example|placeholder|x{6}|redacted|your[_-]|change[_-]?(?:me|this)|dummy|\*{4}|\.\.\./i;
const REFERENCE = /^[$%<{[@/.~]|\$\{|\{\{|\(|:\/\/|^sha\d{3}[-:]/;
const SECRET_NAME = '(?:secret|passw(?:or)?d|passphrase|token|(?:api|access|auth|private|secret|signing)[_-]?key)';
const ASSIGNED = String.raw`${SECRET_NAME}(?:[_-]?(?:key|base|value))?["']?[ \t]{0,40}(?::[ \t]?(?:str|string)[ \t]?=|:=|=>|[:=])[ \t]{0,40}`;
const URL_WITH_PASSWORD = /:\/\/[^\s:@/"']{0,64}:(?<value>[^\s@/"']{6,200})@(?!localhost|127\.|[\w.]{0,40}example\.)/g;

export const isPlaceholder = (value: string) => PLACEHOLDER.test(value) || new Set(value.slice(-16)).size < 3;

const hasLettersAndDigits = (value: string) => /[a-z]/i.test(value) && /\d/.test(value) && !REFERENCE.test(value);

/** Generated keys switch between digits and letters, or cases, every few characters; names and phrases do not. */
function looksGenerated(value: string): boolean {
  if (value.length < 16 || !hasLettersAndDigits(value) || new Set(value).size < 10) return false;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const numbers = value.match(/(?<=[a-z])\d+/gi) ?? [];
  return numbers.length >= 3 || runs.join('').length / runs.length < 3;
}

const issued = (id: string, name: string, pattern: RegExp, accepts?: SecretKind['accepts']): SecretKind => ({
  id,
  name,
  pattern,
  certainty: 'issued',
  accepts,
});

/** In order: the first kind that matches a piece of text names it. */
export const SECRET_KINDS: SecretKind[] = [
  issued('aws-key-id', 'An AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g),
  issued(
    'aws-secret-key',
    'An AWS secret key',
    /secret_?access_?key["']?[ \t:=]{1,40}["']?(?<value>[A-Za-z0-9/+]{40})(?![\w/+])/gi,
    hasLettersAndDigits,
  ),
  issued('github-token', 'A GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{50,255})/g),
  issued('gitlab-token', 'A GitLab token', /\bgl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20,300}(?:\.\w{2}\.\w{9})?/g),
  issued('slack-token', 'A Slack token', /\b(?:xox[abeprs]|xapp)-\d{1,15}-[A-Za-z0-9-]{10,250}/g),
  issued('slack-webhook', 'A Slack webhook', /hooks\.slack\.com\/services\/(?<value>T\w{8,12}\/B\w{8,12}\/\w{24})/g),
  issued('stripe-key', 'A live Stripe key', /\b[rs]k_live_[A-Za-z0-9]{20,250}/g),
  issued(
    'model-key',
    "A model provider's API key",
    /\bsk-(?:proj|svcacct|admin|ant|or)-[\w-]{32,400}/g,
    hasLettersAndDigits,
  ),
  issued('model-key', "A model provider's API key", /\bsk-[A-Za-z0-9]{32,200}/g, hasLettersAndDigits),
  issued('google-secret', 'A Google OAuth client secret', /\bGOCSPX-[\w-]{28}/g),
  issued('npm-token', 'An npm token', /\bnpm_[A-Za-z0-9]{36}\b/g),
  issued('pypi-token', 'A PyPI token', /\bpypi-AgEIcHlwaS5vcmc[\w-]{50,1000}/g),
  issued('hugging-face-token', 'A Hugging Face token', /\bhf_[A-Za-z0-9]{34}\b/g),
  issued('sendgrid-key', 'A SendGrid key', /\bSG\.[\w-]{22}\.[\w-]{43}/g),
  issued('shopify-token', 'A Shopify token', /\bshp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}/g),
  issued('alibaba-key-id', 'An Alibaba Cloud access key', /\bLTAI[A-Za-z0-9]{12,20}\b/g, hasLettersAndDigits),
  issued('tencent-key-id', 'A Tencent Cloud secret id', /\bAKID[A-Za-z0-9]{32}\b/g),
  { id: 'google-key', name: 'A Google API key', certainty: 'likely', pattern: /\bAIza[\w-]{35}/g },
  {
    id: 'azure-key',
    name: 'An Azure storage key',
    certainty: 'likely',
    pattern: /AccountKey=(?<value>[A-Za-z0-9+/]{86}==)/g,
  },
  {
    id: 'jwt',
    name: 'A signed JSON Web Token',
    certainty: 'possible',
    pattern: /(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}/g,
  },
  {
    id: 'url-password',
    name: 'A password inside a URL',
    certainty: 'likely',
    pattern: URL_WITH_PASSWORD,
    accepts: hasLettersAndDigits,
  },
  {
    id: 'bearer-token',
    name: 'A bearer token',
    certainty: 'likely',
    pattern: /\bBearer (?<value>[\w.~+/=-]{20,2000})/g,
    accepts: looksGenerated,
  },
  {
    id: 'credential',
    name: 'A hard-coded credential',
    certainty: 'likely',
    pattern: new RegExp(String.raw`${ASSIGNED}["'\x60]?(?<value>[^\s"'\x60,;⟦]{16,2000})`, 'gi'),
    accepts: looksGenerated,
  },
  {
    id: 'password',
    name: 'What may be a password',
    certainty: 'possible',
    pattern: new RegExp(String.raw`${ASSIGNED}["'](?<value>[^\s"'⟦]{8,2000})["']`, 'gi'),
    accepts: hasLettersAndDigits,
  },
  {
    id: 'password',
    name: 'What may be a password',
    certainty: 'possible',
    pattern: /(?:PASSWORD|SECRET|TOKEN|API_KEY|password)(?:=|: )(?<value>[^\s"'`,;.⟦]{8,200})(?=\r?\n|$)/g,
    accepts: hasLettersAndDigits,
  },
];

/** Spans lines, so it has no pattern of its own here: see `redactSecrets`. */
export const PRIVATE_KEY = { id: 'private-key', name: 'A private key', certainty: 'likely' } as const;
