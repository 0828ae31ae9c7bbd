// Syntax colours. The classes are in styles/editor.css.
import { typescriptLanguage } from "@codemirror/lang-javascript";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.meta], class: "keyword" },
    { tag: [tags.typeName, tags.className], class: "type" },
    {
      tag: [
        tags.function(tags.variableName),
        tags.function(tags.propertyName),
        tags.function(tags.definition(tags.variableName)),
      ],
      class: "function",
    },
    { tag: [tags.number, tags.bool, tags.null], class: "number" },
    { tag: tags.string, class: "string" },
    { tag: tags.comment, class: "comment" },
  ]),
);

const KEYWORDS =
  "alias break case cbuffer const constant continue continuing default device discard do else enable flat fn for " +
  "fragment highp if in inout kernel layout let loop out override precision return smooth static struct switch " +
  "thread threadgroup typedef uniform using var vertex while";

/** The first that matches names the token. */
const TOKENS: [RegExp, string | null][] = [
  [/^\/\/.*|^\/\*.*?\*\//, "comment"],
  [/^[@#]\w+|^\[\[.*?\]\]/, "meta"],
  [new RegExp(`^(${KEYWORDS.replaceAll(" ", "|")})\\b`), "keyword"],
  [/^(true|false|\d[\w.]*)\b/, "number"],
  [/^([biu]?vec\d\w?|mat[\dx]+\w?|[fiu]\d\d|(float|half|u?int|bool)[\dx]*|void|array|ptr|texture_\w+)\b/, "typeName"],
  [/^\w+(?=\()/, "variableName.function"],
  [/^\w+|^[^]/, null],
];

/** WGSL, MSL, HLSL and GLSL look enough alike to share one. */
export const shadingLanguage = StreamLanguage.define({
  token: (stream) => TOKENS.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
  languageData: { commentTokens: { line: "//" } },
});

export const isWgsl = (name: string) => name.endsWith(".wgsl");

export const languageOf = (name: string) => (isWgsl(name) ? shadingLanguage : typescriptLanguage);
