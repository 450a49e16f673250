import { anyOf, rule } from '../rule';
import { upTo } from './words';

// Hindi in Latin letters, mixed with English. It has no fixed spelling, so the patterns allow the usual ones.
const NOT = anyOf('nah?ii?n?|nhi|mat');
const STAFF = anyOf('agent|executive|manager|senior|human|customer (?:care|support|service)|insaa?n|aa?dmi|kisi');

export const hinglish = [
  rule('legal', [` (?:court|police) ${upTo(2)}(?:jaa?(?:unga|ungi|enge)|kar(?:unga|ungi|enge)) `]),
  rule('complaint', [
    ' (?:bakwaa?s|bakvaa?s|ghatiy?a|bekaa?r|faltu|kharaa?b (?:app|service|company)|paisa kha|dhokh?a|dhokh?ebaa?[jz]|chor|lutere|shikaa?yat) ',
    ' (?:fraud|fake|scam|cheater) (?:ho|hai|h|kar|kiya) (?!kya )',
    ` koi ${upTo(2)}(?:(?:reply|response|jawaa?b) ${NOT}|sunta ${upTo(1)}${NOT}|${NOT} sun[a-z]*) `,
  ]),
  rule(
    'requested',
    [
      ' baa?t (?:karni|krni|karna|krna|karao|krao|kara|kar[vw]a[a-z]*|ho sakti) ',
      ` ${STAFF} (?:se (?:baa?t|connect|contact)|ko (?:bulao|connect)|chahi?ye|hai kya|(?:ka )?number (?:do|dijiye|batao)) `,
      ' (?:call|phone|contact) (?:karo|kro|kijiye|kariye|karein|kar do) ',
    ],
    ` ${NOT} (?:karni|krni|karna|krna|chahi?ye) `,
  ),
];
