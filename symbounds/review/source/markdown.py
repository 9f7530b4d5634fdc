"""Markdown and plain text as TeX with the same lines."""

import re

_PARTS = re.compile(
    r"""^[ ]{0,3}(?P<fence>```+|~~~+)[ ]*(?P<language>[^\n]*)(?P<code>.*?)(?:^[ ]{0,3}(?P=fence)|\Z)
    | (?P<hidden><!--.*?(?:-->|\Z) | `[^`\n]+`)
    | \$\$(?P<display>(?:\\.|[^$\\]|\$(?!\$))*)\$\$(?P<number>\s{0,2}\(\d+[a-z]?\)(?=[ \t]*$))?
    | (?P<tex>\\begin\{(?P<name>[A-Za-z]+\*?)\}.*?(?:\\end\{(?P=name)\}|\Z) | \\.
        | \$(?!\s)(?:\\.|[^$\\\n]|\n(?!\n))*(?<!\s)\$(?!\d) | \$[ ](?=[^$\n]*[\\^_=<>])[^$\n]*\$)
    | (?P<heading>^\#{1,6}[ ][^\n]*)
    | (?P<special>[%$])
    | \*{1,2}(?=\w)(?<!\w\*) | (?<=[\w.])\*{1,2}(?!\w) | ^>+""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def as_tex(markdown: str) -> str:
    # Kramdown has no single dollars: there, $$…$$ among words is inline.
    if not re.search(r"(?<![$\\])\$(?![$\d\s])", markdown.replace("$$", "")):
        markdown = "\n".join(map(_with_inline_dollars, markdown.split("\n")))
    return _PARTS.sub(_translated, markdown)


def _with_inline_dollars(line: str) -> str:
    parts = line.split("$$")
    is_prose = len(parts) % 2 and re.search(r"[A-Za-z]{2}", "".join(parts[::2]))
    return "".join(f"${part.strip()}$" if at % 2 else part for at, part in enumerate(parts)) if is_prose else line


def _translated(found: re.Match[str]) -> str:
    lines = "\n" * found[0].count("\n")
    if found["fence"]:
        return f"$${found['code']}$$" if found["language"].strip() in ("math", "{math}") else lines
    if found["display"] is not None:
        number = found["number"] or ""
        tag = rf"\tag{{{number.strip()[1:-1]}}}" if number else ""
        body = re.sub(r"(?m)^>+(?= )|(?<!\\)\\(?=[_*])", "", found["display"])
        return f"$${body}{tag}$$" + "\n" * number.count("\n")
    if found["heading"]:
        return r"\section{}"
    return found["tex"] or ("\\" + found["special"] if found["special"] else lines)
