"""LaTeX as the MathML that browsers typeset themselves, with no script and no download."""

import html
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_LAYOUT = {
    *("accent", "columnalign", "depth", "displaystyle", "fence", "form", "height", "largeop", "linethickness"),
    *("lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width"),
}
_FENCES = frozenset("()[]{}|‖⌊⌋⌈⌉⟨⟩")
_SCRIPTED = ("msub", "msup", "msubsup", "munderover")
_RELATIONS = {"~": "∼", "⟹": "⟹", "⟺": "⟺"}
_TIGHT = {"lspace": "0", "rspace": "0"}


@lru_cache(maxsize=4096)
def mathml(latex: str, *, display: bool) -> str | None:
    """None if the converter cannot read it, as may happen with an author's own template."""
    try:
        root = convert_to_element(latex)
    except Exception:  # Its errors have no common base.
        return None
    for element in list(root.iter()):
        # The converter leaves entities in its text, and an author's \href or \style in its attributes.
        element.text = element.text and html.unescape(element.text)
        element.attrib = {name: value for name, value in element.attrib.items() if name in _LAYOUT}
        if element.tag == "mi" and len(element.text or "") > 1 and str(element.text).startswith("\\"):
            return None
    for element in list(root.iter()):
        _spaced_as_in_tex(element)
    for scripted in [element for element in root.iter() if element.tag in _SCRIPTED]:
        for operator in (operator for script in scripted[1:] for operator in script.iter("mo")):
            operator.attrib.update(_TIGHT, **({"rspace": "0.2em"} if operator.text == "," else {}))
    root.attrib = {"displaystyle": "true"} if display else {}
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _spaced_as_in_tex(parent: Element) -> None:
    children = list(parent)
    for position, child in reversed(list(enumerate(children))):
        content = child.text or ""
        if content in _FENCES:
            child.tag = "mo"
            child.attrib.update(_TIGHT, stretchy=child.get("stretchy", str("minsize" in child.attrib).lower()))
            if "minsize" in child.attrib and parent.tag in _SCRIPTED and not position:
                parent[0] = Element("mrow")  # Alone under a script, a bracket does not grow.
                parent[0].extend([child, Element("mspace")])
        elif parent.tag == "mover" and position and len(list(parent[0].itertext())) == 1:
            child.attrib["stretchy"] = "false"
        elif content == "∞":
            child.tag = "mn"
        elif content == "1" and child.get("mathvariant") == "bold":
            child.text = "𝟙"
        elif content in _RELATIONS:
            child.tag, child.text = "mo", _RELATIONS[content]
            child.attrib["stretchy"] = "false"
        elif content in (":", ";"):
            child.tag, child.attrib = "mo", {"lspace": "0.1em", "rspace": "0.3em"}
        elif content in ("/", "."):
            child.attrib.update(_TIGHT)
        elif child.tag == "mo" and content.isalpha() and content.isascii():
            child.tag, child.attrib = "mi", {"mathvariant": "normal"}
        elif content == "∑" and parent.tag == "msubsup":
            parent.tag = "munderover"
        elif content == "−" and parent.tag == "mrow" and position and _opens(children[position - 1]):
            child.attrib.update(_TIGHT)
        is_function = child.tag == "mi" and len(content) > 1 and content.isascii()
        if is_function and parent.tag == "mrow" and children[position + 1 :] and not _opens(children[position + 1]):
            parent.insert(position + 1, Element("mspace", width="0.167em"))


def _opens(element: Element) -> bool:
    first = element[0] if element.tag == "mrow" and len(element) else element
    return (first.text or " ") in "([{≤≥<>=," and (first is element or first.text in ("(", "["))
