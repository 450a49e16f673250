import type { Element, Nodes, Root } from 'hast';
import { fromHtml } from 'hast-util-from-html';
import { select, selectAll } from 'hast-util-select';
import { toHtml } from 'hast-util-to-html';
import { toString as textOf } from 'hast-util-to-string';
import { remove } from 'unist-util-remove';

const NEVER_CONTENT = new Set(['head', 'script', 'style', 'noscript', 'template', 'svg', 'nav', 'footer', 'dialog']);
const CHROME_ROLE = /^(navigation|banner|contentinfo|search|dialog|alertdialog|menu|menubar)$/;
/** Whole class names and ids only: `has-sidebar` is on the element that holds the article. */
const CHROME_NAME =
  /^((site|page|main|top|global|article|doc)[-_]?)?(nav|navbar|navigation|menu|footer|sidebar|breadcrumbs?|toc|pagination|share|votes|comments|feedback|relatives)$|^(site|global)[-_]?header$|^(cookie|consent)[-_]?(banner|bar|notice|popup)$|^(skip[-_]?(link|nav\w*)|related[-_]articles|headerlink|hash-link|sr-only|visually-hidden)$/i;
/** Where help-centre software and ordinary sites put the article, most exact first. */
const CONTAINERS = ['[itemprop=articleBody], .article-body', 'article', 'main, [role=main]', '#content, #main'];
const CONTAINER = CONTAINERS.join(', ');

/** The part of a page that a reader came for. It changes the tree. */
export async function mainContent(page: Root): Promise<Nodes> {
  const inContent = new Set(
    selectAll('header, aside', page).length > 0
      ? selectAll(CONTAINER, page).flatMap((container) => selectAll('header, aside', container))
      : [],
  );
  const inSentence = new Set(selectAll(':is(p, li, td, dt, summary, h1, h2, h3, h4, h5, h6) button', page));
  remove(page, { cascade: false }, (node) => {
    const element = node as Nodes;
    return element.type === 'element' && isChrome(element, inContent.has(element) || inSentence.has(element));
  });
  promoteQuestions(page);

  const total = proseLength(page);
  for (const selector of CONTAINERS) {
    const [container, ...others] = selectAll(selector, page);
    // A lone <article> may be a teaser beside the real text.
    const isWhole = container && (selector.startsWith('main') || proseLength(container) >= total / 2);
    if (isWhole && others.length === 0 && proseLength(container) > 0) return container;
  }
  return (await readable(page, total)) ?? withoutLinkLists(page);
}

function isChrome(element: Element, placedInContent: boolean): boolean {
  const { tagName, properties } = element;
  if (NEVER_CONTENT.has(tagName) || CHROME_ROLE.test(String(properties.role))) return true;
  if (tagName === 'header' || tagName === 'aside') return !placedInContent;
  // An accordion's button holds the question.
  if (tagName === 'button') return !placedInContent && !('ariaExpanded' in properties || 'ariaControls' in properties);
  // Sections and headings take their ids from their words, as in "Feedback".
  if (/^(html|body|main|article|h\d)$/.test(tagName)) return false;
  const names = [properties.className, tagName === 'section' ? [] : properties.id].flat();
  return names.some((name) => CHROME_NAME.test(String(name))) && !select(`h1, ${CONTAINER}`, element);
}

/** The summary of a disclosure is the heading of what it hides. */
function promoteQuestions(page: Root): void {
  let level = 1;
  for (const element of selectAll('h1, h2, h3, h4, h5, summary', page)) {
    if (element.tagName !== 'summary') level = Number(element.tagName[1]);
    else if (!select('h1, h2, h3, h4, h5, h6', element)) element.tagName = `h${level + 1}`;
  }
}

/** Menus that say nothing of being one. A page that is nothing else stays whole. */
function withoutLinkLists(page: Root): Root {
  const isMenu = (block: Element) => proseLength(block) < 10 && selectAll('a[href]', block).length >= 3;
  const menus = new Set<unknown>(selectAll('body > div, body > div > div, body > ul, td', page).filter(isMenu));
  if (proseLength(page) > 100) remove(page, { cascade: false }, (node) => menus.has(node));
  return page;
}

/** How much text there is outside links. */
export function proseLength(node: Nodes): number {
  if (node.type === 'text') return node.value.trim().length;
  if (!('children' in node) || (node.type === 'element' && node.tagName === 'a' && node.properties.href)) return 0;
  return node.children.reduce((sum, child) => sum + proseLength(child), 0);
}

/**
 * For a page that does not mark its content and still has link lists around it. Readability is made for news and
 * drops short sections, lists and closed panels, so its choice stands only when it keeps most of the prose.
 */
async function readable(page: Root, prose: number): Promise<Root | undefined> {
  if (selectAll('a[href]', page).filter((link) => textOf(link).trim()).length < 3) return undefined;
  const [{ Readability }, { parseHTML }] = await Promise.all([import('@mozilla/readability'), import('linkedom')]);
  const content = new Readability(parseHTML(toHtml(page)).document, { charThreshold: 100 }).parse()?.content;
  const chosen = fromHtml(content ?? '', { fragment: true });
  return proseLength(chosen) >= prose * 0.7 ? chosen : undefined;
}
