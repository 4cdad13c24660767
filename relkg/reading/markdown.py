"""Markdown, with the front matter, template tags, admonitions and wiki links of the tools that people write it in."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from relkg.reading import html, omissions, plain
from relkg.reading.blocks import Draft
from relkg.reading.decoding import decode
from relkg.reading.html_noise import note_markup
from relkg.reading.metadata import parse_date

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=(?:\s*#.*\n)*\s*[\w\"'-]+ *[:=])((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)"
)
_CODE_OPENER = re.compile(r"\{(?:\{[<%]|%-?) *(highlight|mermaid|comment|math)\b[^\n}]*\}\}?")
_SHORTCODE = re.compile(r"\{\{[<%]\s*(/?)\s*([\w./-]+)((?:[^{}]|\{[^{]){0,2000}?)[>%]\}\}")
_VERSION_TAG = re.compile(r" ?\bv\{\{[<%][^{}]{0,200}\}\}")
_LIQUID = re.compile(r"\{%[^{}]{0,500}%\}|\{\{ *(?:site|page)\.[^{}]{0,200}\}\}|\{:[^{}\n]{0,200}\}")
_ARGUMENT = re.compile(r'(\w+)\s*=\s*"([^"]*)"')
_DECORATION = re.compile(
    r"\{#[\w.:-]+\}[ \t]*$|^[ \t]*///(?: .*)?$|(?<=> )\[![\w-]+\][+-]?| \^[a-z0-9-]{4,}$", re.MULTILINE
)
_COLON_FENCE = re.compile(
    r"^([ \t]*):{3,} *(?:\{[^}\n]*\}|[\w-]+)?(?:\[(.*)\])?(?:\{.*\})?(.*?):*[ \t]*$", re.MULTILINE
)
_SAID_ALOUD = ("text", "prepend", "caption")
_ADMONITION = re.compile(r"""( *)(?:(?:!!!|\?\?\?\+?) *[\w-]+[\w -]*|(?:!!!|\?\?\?\+?|===[+!]?) +(?="))(?:"(.*)")? *""")
_PROSE_FENCE = re.compile(r"\{(?:note|warning|tip|important|caution|attention|hint|danger|admonition|seealso)\}|ad-\w+")
CODE = (
    r"(?P<code>^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)|(?P<ticks>`+)[^`\n]+(?P=ticks))"
)
_WIKI = re.compile(
    CODE + r"|(?<!\S)%%(?s:.{0,5000}?)%%|!?\[\[(?P<target>[^\[\]|\n]+?)(?:\\?\|(?P<shown>[^\[\]\n]+))?\]\](?!\()"
    r"|(?<![\w=])==(?P<marked>[^\s=][^=\n]*)==",
    re.MULTILINE,
)
_TAG = re.compile(
    CODE + r"|<!--(?s:.*?)-->|(?<!\\)<(?P<closes>/?)(?P<name>[a-zA-Z][\w-]*|!--)(?P<rest>\s[^<>]*>|/?>|(?<=--))", re.M
)
_NEEDS_NO_END = {"br", "hr", "img", "input", "wbr", "source", "col", "p", "li", "dt", "dd", "tr", "td", "th"}
_SWALLOWS = {"script", "style", "textarea", "title", "pre", "template", "select", "iframe", "noscript", "svg", "!--"}
_LESS_THAN = "\ufdd1"
_MAX_NESTING = 120


def read(data: bytes) -> Draft:
    return parse(decode(data))


def parse(source: str, has_indented_code: bool = True) -> Draft:
    source = source.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    front = ""
    if found := _FRONT_MATTER.match(source):
        front, source = found[2], source[found.end() :]
    source = _SHORTCODE.sub(_visible_text, _VERSION_TAG.sub("", _without_code_tags(source)))
    source = _DECORATION.sub("", _LIQUID.sub(_included_text, _unindented_admonitions(source)))
    source = _COLON_FENCE.sub(
        lambda fence: f"\n{fence[1]}{fence[2] or fence[3].strip()}\n", source
    )  # What follows the kind of an admonition is its title.
    source = _with_bare_tags_as_text(_WIKI.sub(_wiki_text, source))
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(deflist_plugin).disable([] if has_indented_code else ["code"])
    references: dict[str, object] = {}
    tokens = parser.parse(source, references)
    for token in tokens:
        if token.type == "fence" and _PROSE_FENCE.match(token.info):
            token.type, token.content = "html_block", parser.render(token.content)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):  # The parser drops all that follows such a depth.
        draft = plain.parse(source.replace(_LESS_THAN, "<"))
    else:
        draft = html.parse(parser.renderer.render(tokens, parser.options, references).replace(_LESS_THAN, "&lt;"))
    draft.title = _field(front, "title")
    draft.stated_date = parse_date(_field(front, "date") or _field(front, "published"))
    return draft


def _unindented_admonitions(source: str) -> str:
    """MkDocs indents the prose of its notes and tabs, which would make it code."""
    lines: list[str] = []
    margins: list[int] = []
    for line in source.split("\n"):
        if margins and line.strip():
            line = line.expandtabs(4)
            depth = len(line) - len(line.lstrip())
            while margins and depth < margins[-1] + 4:
                margins.pop()
                lines.append("")
        opener = _ADMONITION.fullmatch(line) if len(line) < 300 else None
        line = line[4 * len(margins) :]
        if opener:
            line = "\n" + " " * (len(opener[1]) - 4 * len(margins)) + (opener[2] or "") + "\n"
            margins.append(len(opener[1]))
        lines.append(line)
    return "\n".join(lines)


def _wiki_text(found: re.Match[str]) -> str:
    if found["code"]:
        return found[0]
    if found[0].startswith("!"):
        is_picture = re.search(r"\.(?:png|jpe?g|gif|svg|webp)$", found["target"], re.IGNORECASE)
        return "" if is_picture else note_markup(omissions.EMBEDDED)
    page, _, section = (found["target"] or "").partition("#")
    return found["shown"] or found["marked"] or page.rpartition("/")[2] or section


def _with_bare_tags_as_text(source: str) -> str:
    """In "each page holds one <style> element", the tag is a word, and must not swallow what follows."""
    opened: dict[str, list[re.Match[str]]] = {}
    words: list[re.Match[str]] = []
    for tag in _TAG.finditer(source):
        if name := (tag["name"] or "").lower():
            openers = opened.setdefault(name, [])
            if tag["closes"] and openers:
                opener = openers.pop()
                words += [opener, tag] if _only_named(source, opener, tag) else []
            elif not tag["closes"] and (name in _SWALLOWS or not (name in _NEEDS_NO_END or tag["rest"].endswith("/>"))):
                openers.append(tag)
    for name, tags in opened.items():
        for tag in tags:
            is_alone = source[tag.start() - 1 : tag.start()] in "\n" and source[tag.end() : tag.end() + 1] in "\n<"
            if name in _SWALLOWS or not (is_alone or "=" in tag["rest"]):
                words.append(tag)
    signs = list(source)
    for tag in words:
        signs[tag.start()] = _LESS_THAN
    return "".join(signs)


def _only_named(source: str, opener: re.Match[str], closer: re.Match[str]) -> bool:
    """Whether a pair of tags stands in the prose, as in "put it between <script> and </script>"."""
    around = source[max(0, opener.start() - 2) : opener.end() + 1]
    if not re.fullmatch(r"\w <\w+>[ ,.]", around):
        return False
    return opener["name"].lower() in _SWALLOWS or "\n\n" in source[opener.end() : closer.start()]


def _field(front_matter: str, name: str) -> str:
    found = re.search(rf"^{name} *[:=] *(?:[>|]-?)?(.*(?:\n +\S.*)*)", front_matter, re.MULTILINE | re.I)
    value = " ".join(found[1].split()) if found else ""
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value


def _without_code_tags(source: str) -> str:
    kept, at = [], 0
    while opener := _CODE_OPENER.search(source, at):
        closer = re.compile(rf"(?:\{{\{{[<%] */ *|\{{%-? *end){opener[1]}[^\n}}]*\}}\}}?").search(source, opener.end())
        if not closer:
            break
        kept.append(source[at : opener.start()])
        at = closer.end()
    return "".join(kept) + source[at:]


def _included_text(tag: re.Match[str]) -> str:
    """Jekyll sites pass the text of a note to a template."""
    return str(dict(_ARGUMENT.findall(tag[0])).get("content", ""))


def _visible_text(shortcode: re.Match[str]) -> str:
    arguments = dict(_ARGUMENT.findall(shortcode[3]))
    for name in _SAID_ALOUD:
        if name in arguments:
            return str(arguments[name])
    if "tooltip" in shortcode[2]:
        return str(arguments.get("term_id", "")).replace("-", " ")
    return "ref" if shortcode[2] in ("ref", "relref") else ""
