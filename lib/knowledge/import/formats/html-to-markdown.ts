import type { Element, ElementContent, Nodes } from 'hast';
import { fromHtml } from 'hast-util-from-html';
import { selectAll } from 'hast-util-select';
import { defaultHandlers, type Handle, toMdast } from 'hast-util-to-mdast';
import { toString as textOf } from 'hast-util-to-string';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { type Options, toMarkdown } from 'mdast-util-to-markdown';

const MAX_ICON_LABEL = 30;
const MAX_SPAN = 100;
const BLOCKS = new Set(['p', 'div', 'li', 'ul', 'ol', 'br', 'tr', 'td', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6']);

const drop: Handle = () => undefined;
const unwrap: Handle = (state, node) => state.all(node);

/** Text is written as it reads. Escapes such as `snake\_case` would end up in quotes and search terms. */
const writing: Options = {
  bullet: '-',
  rule: '-',
  extensions: [gfmToMarkdown({ tablePipeAlign: false })],
  handlers: {
    text: (node, _parent, state) =>
      state.stack.includes('tableCell') ? node.value.replaceAll('|', '\\|') : node.value.replace(/^#(?=#* )/, '\\#'),
    link: (node, _parent, state, info) => {
      const url = node.url.replace(/[()| ]/g, (character: string) => `%${character.charCodeAt(0).toString(16)}`);
      return `[${state.containerPhrasing(node, info)}](${url})`;
    },
    delete: (node, _parent, state, info) =>
      state.containerPhrasing(node, info).replace(/\S(.*\S)?/s, (struck) => `~~${struck}~~`),
    break: (_node, _parent, state) => (state.stack.some((name) => /^(tableCell|heading)/.test(name)) ? ' ' : '\n'),
  },
};

/** Headings, lists, tables, code and links. Relative links need `base`; without it only their words are kept. */
export function treeToMarkdown(tree: Nodes, base?: string): string {
  for (const table of selectAll('table', tree).reverse()) prepareTable(table);
  const handlers: Record<string, Handle> = {
    a: (state, node) => {
      const href = String(node.properties.href ?? '#');
      const url = href.startsWith('#') ? null : URL.parse(href, base);
      if (!url || !/^(https?|mailto|tel):$/.test(url.protocol) || !textOf(node).trim()) return state.all(node);
      return defaultHandlers.a(state, { ...node, properties: { href: url.href } });
    },
    // A short label stands for an icon in a sentence or a tick in a table. A long one describes a picture.
    img: (_state, node) => {
      const label = String(node.properties.alt ?? '').trim();
      return label && label.length <= MAX_ICON_LABEL && !/\.\w{3,4}$/.test(label)
        ? { type: 'text', value: label }
        : undefined;
    },
    // Markdown cannot put emphasis beside Chinese punctuation without turning the next character into an entity.
    ...Object.fromEntries(['b', 'strong', 'i', 'em', 'u', 'mark'].map((tag) => [tag, unwrap])),
    iframe: drop,
    video: drop,
    audio: drop,
    input: drop,
    select: drop,
    textarea: drop,
  };
  const markdown = toMarkdown(toMdast(tree, { handlers, nodeHandlers: { comment: () => undefined } }), writing);
  return markdown.replace(/\n{3,}/g, '\n\n');
}

export const fragmentToMarkdown = (html: string) => treeToMarkdown(fromHtml(html, { fragment: true }));

export const ENTITY = /&#?\w{1,30};/g;
export const textOfEntity = (entity: string) => textOf(fromHtml(entity, { fragment: true }));

const elementsOf = (parent: Element) => parent.children.filter((child) => child.type === 'element');

/** Makes a table into the plain grid that Markdown can hold, or into plain blocks when it only lays out a page. */
function prepareTable(table: Element): void {
  const sections = elementsOf(table).filter((child) => /^t(head|body|foot)$/.test(child.tagName));
  const rows = sections.flatMap(elementsOf).filter((row) => row.tagName === 'tr');
  const grid = rows.map(elementsOf);
  const holdsSections = selectAll('table table, td h1, td h2, td pre', table).length > 0;
  if (holdsSections || rows.length < 2 || grid.every((cells) => cells.length < 2)) {
    for (const element of [table, ...sections, ...rows, ...grid.flat()]) element.tagName = 'div';
    return;
  }
  for (const cell of grid.flat()) cell.children = cell.children.flatMap(inline);
  // A merged cell is repeated, so that each row says everything on its own.
  for (const [r, cells] of grid.entries()) {
    for (let c = 0; c < cells.length; c++) {
      const cell = cells[c];
      if (!cell) continue;
      const across = Math.min(Number(cell.properties.colSpan) || 1, MAX_SPAN);
      const down = Number(cell.properties.rowSpan) || 1;
      cell.properties = {};
      const below = { ...cell, properties: { colSpan: across, rowSpan: down - 1 } };
      if (down > 1) grid[r + 1]?.splice(c, 0, below);
      if (across > 1) cells.splice(c + 1, 0, ...Array.from({ length: across - 1 }, () => ({ ...cell })));
    }
  }
  for (const [r, row] of rows.entries()) row.children = grid[r] ?? [];
  for (const cell of grid[0] ?? []) cell.tagName = 'th';
  const caption = elementsOf(table).filter((child) => child.tagName === 'caption');
  const body: Element = { type: 'element', tagName: 'table', properties: {}, children: rows };
  Object.assign(table, { tagName: 'div', children: [...caption.map((child) => ({ ...child, tagName: 'p' })), body] });
}

function inline(node: ElementContent): ElementContent[] {
  if (node.type !== 'element') return [node];
  const children = node.children.flatMap(inline);
  if (!BLOCKS.has(node.tagName)) return [{ ...node, children }];
  return [{ type: 'text', value: node.tagName === 'li' ? ' • ' : ' ' }, ...children, { type: 'text', value: ' ' }];
}
