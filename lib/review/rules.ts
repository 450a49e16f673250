import type { Finding, Severity } from '@/lib/protocol/review';
import type { ChangedFile, DiffLine } from './diff';
import { secretsIn } from './redaction';
import { PRIVATE_KEY, SECRET_KINDS } from './secret-kinds';

const PROSE = /\.(?:mdx?|rst|txt|adoc|po|html?)$|(?:^|\/)(?:README|CHANGE|HISTORY|NEWS|LICENSE)[^/]*$/i;
const TEST_OR_EXAMPLE =
  /(?:^|[/_.-])(?:tests?|specs?|fixtures?|testdata|mocks?|examples?|samples?|snapshots?|e2e)(?:[/_.-]|$)|[a-z]test\//i;
const SCRIPT = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|cs|php|sh|sql)$/;

interface LineRule {
  id: string;
  severity: Severity;
  files: RegExp;
  pattern: RegExp;
  message: string;
  /** Tests do this on purpose. */
  allowedInTests?: true;
}

const LINE_RULES: LineRule[] = [
  {
    id: 'bidi-override',
    severity: 'P1',
    files: CODE,
    pattern: /[\u202d\u202e]/,
    message: 'A text-direction override makes this line read differently from how it runs. Write it as an escape.',
    allowedInTests: true,
  },
  {
    id: 'debugger',
    severity: 'P2',
    files: CODE,
    pattern: /^\s*(?:debugger;?|breakpoint\(\)|(?:import i?pdb; ?)?i?pdb\.set_trace\(\)|binding\.pry)\s*$/,
    message: 'A debugger breakpoint was left in.',
  },
  {
    id: 'focused-test',
    severity: 'P2',
    files: SCRIPT,
    pattern: /^\s*(?:describe|it|test)\.only\(/,
    message: 'This focused test switches the other tests off.',
  },
  {
    id: 'tls-unverified',
    severity: 'P2',
    files: CODE,
    pattern: /rejectUnauthorized: ?false|InsecureSkipVerify: +true|[(,] ?verify=False[,)]/,
    message: 'Certificate checks are switched off, so anyone on the network can pose as the server.',
    allowedInTests: true,
  },
];

/** The deterministic reviewers. They judge added lines only: a change is not blamed for what was already there. */
export function applyRules(file: ChangedFile): Finding[] {
  const added = file.lines.filter((line) => line.kind === 'added');
  if (file.binary) return leakedSecrets(file, added);
  return [...leakedSecrets(file, added), ...conflictMarkers(file, added), ...suspectLines(file, added)];
}

function finding(file: ChangedFile, line: DiffLine, rule: string, severity: Severity, message: string): Finding {
  return { severity, file: file.path, line: line.number, message, quote: line.text.trim(), rule };
}

function leakedSecrets(file: ChangedFile, added: DiffLine[]): Finding[] {
  const findings: Finding[] = [];
  const inTest = TEST_OR_EXAMPLE.test(file.path);
  let lastKeyLine = Number.NEGATIVE_INFINITY;

  for (const line of added) {
    for (const id of new Set(secretsIn(line.text))) {
      const kind = id === PRIVATE_KEY.id ? PRIVATE_KEY : SECRET_KINDS.find((known) => known.id === id);
      if (!kind) continue;
      if (kind === PRIVATE_KEY) {
        // One key covers many lines, with room for an encrypted key's headers after the first.
        const sameKey = line.number - lastKeyLine <= 4;
        lastKeyLine = line.number;
        if (sameKey) continue;
      }
      const illustration = inTest || (kind !== PRIVATE_KEY && PROSE.test(file.path));
      const certain = kind.certainty === 'issued' || (kind.certainty === 'likely' && !illustration);
      if (!certain && kind.certainty === 'possible' && illustration) continue;
      const message = certain
        ? `${kind.name} is committed here. Revoke it, and read its replacement from the environment or a secret store.`
        : `${kind.name} is committed here. If it is real, revoke it and remove it.`;
      findings.push(finding(file, line, `secret/${id}`, certain ? 'P0' : 'P2', message));
    }
  }
  return findings;
}

function conflictMarkers(file: ChangedFile, added: DiffLine[]): Finding[] {
  const findings: Finding[] = [];
  const prose = PROSE.test(file.path);
  let insideConflict = false;
  let insideNewFence = false;
  let previous = Number.NEGATIVE_INFINITY;

  for (const line of added) {
    // A manual shows a conflict inside a code block that the same change adds; git puts one into existing text.
    if (line.number !== previous + 1) insideNewFence = false;
    if (prose && /^(?:```|~~~)/.test(line.text)) insideNewFence = !insideNewFence;
    previous = line.number;

    const opens = /^<{7}(?: (?!SEARCH$)|$)/.test(line.text);
    const closes = /^>{7} (?!REPLACE$)/.test(line.text);
    // In prose, seven equals signs underline a heading.
    const divides = line.text === '=======' && CODE.test(file.path);
    if (opens || ((closes || divides) && !insideConflict)) {
      const severity = insideNewFence || (divides && !opens) ? 'P2' : 'P1';
      findings.push(finding(file, line, 'conflict-marker', severity, 'A merge conflict marker was left in.'));
    }
    if (opens || closes) insideConflict = opens;
  }
  return findings;
}

function suspectLines(file: ChangedFile, added: DiffLine[]): Finding[] {
  const inTest = TEST_OR_EXAMPLE.test(file.path);
  return LINE_RULES.filter((rule) => rule.files.test(file.path) && !(inTest && rule.allowedInTests)).flatMap((rule) =>
    added
      .filter((line) => rule.pattern.test(line.text))
      .map((line) => finding(file, line, rule.id, rule.severity, rule.message)),
  );
}
