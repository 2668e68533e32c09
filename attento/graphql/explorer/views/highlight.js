// Locates and highlights the mentions of tags in a text.
import { h } from "../dom.js";
import { getRecordRoute, KIND_LABELS } from "../components.js";

const MAX_HIGHLIGHTS = 2000;
// Letters and digits of scripts that put spaces between words.
const WORD_CHARACTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]";
const WORD_CHARACTER_PATTERN = new RegExp(WORD_CHARACTER, "u");

function buildPattern(phrase) {
  const literal = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const lookbehind = WORD_CHARACTER_PATTERN.test(phrase.at(0)) ? `(?<!${WORD_CHARACTER})` : "";
  return lookbehind + literal + (WORD_CHARACTER_PATTERN.test(phrase.at(-1)) ? `(?!${WORD_CHARACTER})` : "");
}

/** Entities match case-sensitively ("May" is not "may"); `tag.reason` quotes the surface form. */
function findSpans(tag, text) {
  const { name, aliases, kind } = tag.attention;
  const surfaceForm = tag.reason.match(/^name: "(.*)"/s)?.[1];
  const isCaseSensitive = kind === "ENTITY";
  const variants = isCaseSensitive ? aliases.filter((alias) => alias !== alias.toLowerCase()) : [...aliases, name.replace(/s$/, "")];
  const phrases = [name, surfaceForm, ...variants].filter((phrase) => phrase?.trim());
  const pattern = new RegExp(
    phrases
      .sort((a, b) => b.length - a.length)
      .map(buildPattern)
      .join("|"),
    isCaseSensitive ? "gu" : "giu",
  );
  return Array.from(text.matchAll(pattern), (match) => ({ start: match.index, end: match.index + match[0].length, tag }));
}

/** The text, with a link around each leftmost, longest name of a tag. */
export function highlightTags(text, tags) {
  const spans = tags.flatMap((tag) => findSpans(tag, text)).sort((a, b) => a.start - b.start || b.end - a.end);
  const segments = [];
  let offset = 0;
  for (const { start, end, tag } of spans.slice(0, MAX_HIGHLIGHTS)) {
    if (start < offset) continue;
    const { kind, name } = tag.attention;
    const attributes = { href: getRecordRoute(tag.attention), "data-kind": kind, title: `${KIND_LABELS[kind][0]}: ${name}` };
    segments.push(text.slice(offset, start), h("a.highlight", attributes, text.slice(start, end)));
    offset = end;
  }
  return [...segments, text.slice(offset)];
}
