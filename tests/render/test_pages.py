import html
import json
import os
import re
import subprocess
from collections import defaultdict
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from symbounds import InputError
from symbounds.render import document, load_ipython_extension, show
from symbounds.render.graph import GraphNode, graph_svg

# The page's own policy forbids scripts, so the probe runs in a page that frames it.
PROBE = """<iframe src="page.html" width="1100" height="900" onload="probe(this.contentDocument)"></iframe><pre></pre>
<script>function probe(page) {
  const all = selector => [...page.querySelectorAll(selector)], step = page.getElementById("step:3");
  const closed = step.offsetHeight, top = element => element.getBoundingClientRect().y;
  step.querySelector("summary").click();
  document.querySelector("pre").textContent = JSON.stringify({
    grows: step.offsetHeight - closed,
    opened: step.querySelector("dl").innerText,
    stacked: all("summary mfrac").every(f => top(f.firstChild) < top(f.lastChild)),
    scrolling: all("summary .display").filter(line => line.scrollWidth > line.clientWidth).length,
    spill: [1100, 400].map(width => {
      document.querySelector("iframe").width = width;
      return page.documentElement.scrollWidth - page.documentElement.clientWidth;
    }),
    loaded: page.defaultView.performance.getEntriesByType("resource").length,
  });
}</script>"""
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --allow-file-access-from-files --dump-dom"
)


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = defaultdict(list), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements[tag].append(dict(attributes))

    def handle_data(self, data):
        self.text += data


def test_the_page_works_in_a_browser(corrigendum, tool, tmp_path):
    (tmp_path / "page.html").write_text(document(corrigendum, "html"), encoding="utf-8")
    (tmp_path / "probe.html").write_text(PROBE)
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [tool("chromium"), *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}"]
    done = subprocess.run([*command, (tmp_path / "probe.html").as_uri()], capture_output=True, timeout=120, check=True)
    seen = json.loads(html.unescape(re.search("<pre>(.*)</pre>", done.stdout.decode())[1]))
    assert seen["grows"] > 100
    assert all(heading in seen["opened"] for heading in ("Premises", "Hypotheses", "Side conditions", "δ budget"))
    assert (seen["stacked"], seen["scrolling"], seen["spill"], seen["loaded"]) == (True, 0, [0, 0], 0)


def test_the_page_is_self_contained_and_its_links_lead_somewhere(report):
    page = Parsed(document(report, "html"))
    attributes = [found for group in page.elements.values() for found in group]
    ids = [found["id"] for found in attributes if "id" in found]
    assert len(ids) == len(set(ids)) == len(report.steps)
    assert {found["href"] for found in attributes if "href" in found} == {f"#{name}" for name in ids}
    assert not {"script", "img", "link", "iframe"} & page.elements.keys()


def test_each_step_is_marked_with_its_own_verdict(report):
    classes = [found["class"].split() for found in Parsed(document(report, "html")).elements["details"]]
    shown = [(names[1], "surprise" not in names) for names in classes if names[0] == "step"]
    assert shown == [(step.verdict, step.ok) for step in report.steps]


def test_every_formula_of_the_corrigendum_is_typeset(corrigendum):
    page = document(corrigendum, "html")
    assert all(line.startswith("<math") for line in re.findall('<span class="display"><span><span>(.{9})', page))
    assert "\\" not in Parsed(page).text
    assert "&amp;#" not in page


def test_budgets_and_counterexamples_are_tables(verdicts):
    page = document(verdicts, "html")
    assert "<td>1/25</td><td>23/25</td><td>1/25</td>" in page
    assert re.search('id="step:overdrawn".*?<table class="budget">(.*?)</table>', page, re.DOTALL)[1].count("<tr>") == 3


def test_the_graph_has_an_arrow_from_each_premise():
    svg = Parsed(
        graph_svg(
            [GraphNode("a", "proved", "a"), GraphNode("b", "proved", "b", (0,)), GraphNode("c", "invalid", "c", (0, 1))]
        )
    )
    assert len(svg.elements["path"]) == 3
    assert [int(box["x"]) for box in svg.elements["rect"]] == sorted({int(box["x"]) for box in svg.elements["rect"]})
    assert "✗ c" in svg.text


@pytest.mark.parametrize("format", ["html", "md"])
def test_markup_in_labels_stays_text(awkward, format):
    source = document(awkward, format)
    page = Parsed(source if format == "html" else MarkdownIt().enable("table").render(source))
    assert page.text.count(awkward.steps[0].label) >= 4
    assert not {"script", "img", "ol"} & page.elements.keys()
    assert source.replace("\n", "").replace("\xa0", "").isprintable()


def test_markdown_uses_the_mathematics_that_github_accepts(corrigendum):
    source = document(corrigendum, "md")
    tokens = MarkdownIt().enable("table").parse(source)
    displays = [token for token in tokens if token.type == "fence"]
    assert len(displays) >= len(corrigendum.steps)
    assert {(token.info, token.level) for token in displays} == {("math", 0)}
    assert not re.search(r"\\operatorname|\\tag|<", "".join(token.content for token in displays))
    assert all(
        f"✗ {s.verdict}" in line
        for s in corrigendum.steps
        if s.verdict != "proved"
        for line in source.splitlines()
        if line.startswith(f"#### ({s.label})")
    )
    assert any(token.type == "table_open" for token in tokens)


def test_each_name_is_explained_once(corrigendum):
    source = document(corrigendum, "md")
    assert source.count(", the population risk, is") == 1
    assert source.count(", the divergence, is") == 1


def test_jupyter_shows_steps_and_reports(verdicts):
    assert "✗ refuted, as expected" in verdicts["withdrawn"]._repr_html_()
    cell = Parsed(verdicts._repr_html_())
    assert cell.elements["math"]
    assert not any("id" in found or "href" in found for group in cell.elements.values() for found in group)


def test_a_theorem_is_shown_with_its_hypotheses_and_citations(verdicts):
    theorem = verdicts["union"].theorem
    shown = Parsed(show(theorem)._repr_html_()).text
    assert all(words in shown for words in ("Suppose that", "δ>0", "n is an integer", "with probability", "Folklore"))
    assert repr(show(verdicts["tangent"].theorem)) == "x > 0 ⊢ log(x) ≤ x − 1"
    with pytest.raises(InputError, match="not a str"):
        show("x > 0")


def test_the_extension_registers_theorems_by_name(verdicts):
    registered, theorem = {}, verdicts["tangent"].theorem
    formatter = SimpleNamespace(
        for_type_by_name=lambda module, name, function: registered.update({(module, name): function})
    )
    load_ipython_extension(SimpleNamespace(display_formatter=SimpleNamespace(formatters={"text/html": formatter})))
    assert "<math" in registered[type(theorem).__module__, type(theorem).__name__](theorem)
