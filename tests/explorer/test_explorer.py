"""The explorer, as a curator uses it."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from attento.ontology.records import Kind
from tests.apps.sample_ontology import build_sample_ontology, compute_id
from tests.explorer.sample_graph import HALO, MARKUP, SCRIPT, SPECIAL_CHARACTER_ID, SPY_FILMS


def get_base_url(link):
    return link.partition("#")[0]


def open_view(page, link, view, key=""):
    page.goto(f"{get_base_url(link)}#/{view}" + (f"/{quote(key, safe='')}" if key else ""))


def locate_card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=re.compile(f"^{title}")))


def click_button(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def list_active_corrections(curation):
    return [str(row) for row in curation.corrections() if row.status == "applied" and row.action != "undo"]


@pytest.fixture
def curator(page, link, curation):
    """A page opened from the printed link."""
    page.goto(link)
    expect(page.locator("h1")).to_have_text("What people look for")
    return page


def test_the_overview_shows_counts_and_links_to_lists(curator, link):
    assert curator.url == f"{get_base_url(link)}#/"
    expect(locate_card(curator, "Rising").get_by_role("listitem")).to_contain_text(["spy films", MARKUP])
    documents = len(build_sample_ontology()[0].documents)
    expect(
        locate_card(curator, "The last build").get_by_role("row", name=f"Documents {documents} 0 0")
    ).to_be_visible()
    curator.get_by_role("link", name="4 Events").click()
    expect(curator.get_by_role("link", name="Odile May resigns")).to_be_visible()
    curator.go_back()
    expect(curator).to_have_title("What people look for · Attento")


def test_an_edge_is_found_explained_removed_and_restored(curator, curation):
    curator.keyboard.press("/")
    curator.keyboard.type("spy fil")
    expect(curator.get_by_role("option").first).to_contain_text("spy films")
    curator.keyboard.press("ArrowDown")
    curator.keyboard.press("Enter")
    neighbor = curator.get_by_role("figure").get_by_role("link", name="Halo")
    neighbor.hover()
    expect(curator.locator("figcaption")).to_contain_text("ringworld spies")
    expect(locate_card(curator, "Includes").get_by_role("listitem").last).to_contain_text("0.40")

    click_button(curator, "Remove: Halo belongs to spy films")
    expect(neighbor).to_have_count(0)
    assert list_active_corrections(curation) == ['remove-edge "Halo" IS_A "spy films"']
    click_button(curator.get_by_role("status"), "Undo")
    expect(neighbor).to_be_visible()
    assert list_active_corrections(curation) == []


def test_names_are_never_parsed_as_html(curator, link):
    curator.get_by_role("combobox").fill("猫和")
    curator.get_by_role("option", name=MARKUP).click()
    curator.reload()
    expect(curator.locator("h1")).to_have_text(MARKUP)
    expect(curator.locator(".heading q")).to_have_text(SCRIPT)
    expect(locate_card(curator, "Includes")).to_contain_text(f"星海漂流记clicks {SCRIPT}")
    expect(curator.locator("main img, main script")).to_have_count(0)

    curator.get_by_role("combobox").fill(SCRIPT)
    curator.keyboard.press("Enter")
    expect(curator.locator("h1 q")).to_have_text(SCRIPT)
    expect(curator.locator("main").get_by_role("link", name=MARKUP)).to_be_visible()

    open_view(curator, link, "document", "halo")
    expect(curator.get_by_text("javascript:alert(3)")).to_be_visible()
    expect(curator.locator("a[href^=javascript]")).to_have_count(0)


def test_every_correction_of_a_node(curator, link, curation):
    def select_node(text, name):
        dialog.get_by_role("combobox", name="Search for the other node").fill(text)
        dialog.get_by_role("option", name=name).click()

    dialog, new_name = curator.get_by_role("dialog"), '<b>"钻头"</b>'
    open_view(curator, link, "node", compute_id(Kind.CONCEPT, "drill bits"))
    click_button(curator, "Rename")
    dialog.get_by_label("New name").fill("spy films")
    curator.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("merge the two")
    dialog.get_by_label("New name").fill(new_name)
    curator.keyboard.press("Enter")
    expect(curator.locator("h1")).to_have_text(new_name)

    click_button(curator, "Add an edge")
    select_node("tools", "Tools")
    click_button(dialog, "Add")
    expect(locate_card(curator, "Belongs to")).to_contain_text("Tools")
    click_button(curator, "Merge")
    select_node("cordless", "cordless drills")
    click_button(dialog, "Merge")
    expect(curator.locator("h1")).to_have_text("cordless drills")
    click_button(curator, "Approve")
    expect(curator.locator(".metadata")).to_contain_text("approved")
    click_button(curator, "Reject")
    expect(curator.locator("h1")).to_have_text("This node is not in the graph")

    curator.get_by_role("link", name="Corrections").click()
    click_button(curator, "Block a phrase")
    dialog.get_by_label("Phrase").fill("Valmora")
    curator.keyboard.press("Enter")
    correction_rows = curator.locator("main").get_by_role("listitem")
    expect(correction_rows).to_contain_text(
        ["Blocked", "Rejected", "Approved", "Merged", "Added", new_name, "refused"]
    )
    assert len(list_active_corrections(curation)) == 6


def test_the_review_queue_supports_keyboard_shortcuts(curator, curation):
    curator.get_by_role("link", name="Review", exact=True).click()
    queue = curator.get_by_role("list", name="Review queue")
    expect(queue.get_by_role("listitem").first).to_be_focused()
    expect(queue.get_by_role("listitem").first).to_contain_text("Halo belongs to spy films")
    curator.keyboard.type("rajru")
    expect(queue).to_have_attribute("aria-busy", "false")
    assert list_active_corrections(curation) == [
        'remove-edge "Halo" IS_A "spy films"',
        f'approve "星海漂流记" IS_A "{MARKUP}"',
    ]
    curator.reload()
    expect(queue.get_by_role("listitem").first).to_be_focused()
    expect(queue).not_to_contain_text(re.compile("Halo|星海"))
    first = queue.get_by_role("link").first.inner_text()
    curator.keyboard.press("o")
    expect(curator.locator("h1")).to_have_text(first)


def test_a_story_is_in_chronological_order(page, link):
    open_view(page, link, "node", compute_id(Kind.EVENT, "Storm Ingrid floods Valmora"))
    page.get_by_role("link", name="See its story").click()
    expect(page.locator(".story a")).to_contain_text(["forms", "floods Valmora", "Crews evacuate"])
    expect(page.locator(".story [aria-current]")).to_contain_text("3 Mar 2031")
    expect(page.locator(".story circle")).to_have_count(page.locator(".story li").count())


def test_tags_are_highlighted_in_the_article(page, link):
    text = f"{SCRIPT} 🌊 Odile May may visit Valmora. 孩子们在看《星海漂流记》。"
    open_view(page, link, "tag")
    page.get_by_label("Text").fill(text)
    expect(page.locator(".highlight")).to_have_text(["Odile May", "Valmora", "星海漂流记"])
    expect(page.locator(".article p")).to_have_text(text)
    page.locator(".highlight").first.click()
    expect(page.locator("h1")).to_have_text("Odile May")
    page.go_back()
    expect(page.get_by_label("Text")).to_have_value(text)


def test_a_query_has_rewrites_keywords_and_a_url(page, link):
    open_view(page, link, "query")
    page.get_by_label("Query").fill("spy films")
    expect(locate_card(page, "Rewrites")).to_contain_text("Night Harbour")
    page.get_by_label("Query").fill("cordless drills")
    expect(locate_card(page, "Keywords")).to_contain_text("hammer drills")
    page.reload()
    expect(page.get_by_label("Query")).to_have_value("cordless drills")
    page.get_by_label("Query").fill("qqqq")
    expect(locate_card(page, "What it asks for")).to_contain_text("It names nothing")


def test_empty_and_error_states_include_instructions(page, link):
    for view, key, expected_text in [
        ("node", "nothing", "Search for its name"),
        ("story", HALO, "Choose one of the events"),
        ("document", "nothing", "Check its id"),
        ("constructor", "", "Check the URL"),
    ]:
        open_view(page, link, view, key)
        expect(page.locator("main")).to_contain_text(expected_text)
    page.context.set_offline(True)
    page.get_by_role("link", name="Overview").first.click()
    expect(page.get_by_role("alert")).to_contain_text("Start it again with attento serve")
    page.context.set_offline(False)
    click_button(page, "Try again")
    expect(page.locator("h1")).to_have_text("What people look for")


def test_without_a_token_it_reads_and_prompts_before_writing(page, link, curation):
    page.goto(f"{get_base_url(link)}#token=stale")
    expect(page.get_by_role("status")).to_contain_text("token has expired")
    open_view(page, link, "node", HALO)
    expect(page.get_by_role("button", name="Read-only")).to_be_visible()
    click_button(page, "Approve")
    page.get_by_label("Link or token").fill("错的")
    click_button(page, "Unlock")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    assert list_active_corrections(curation) == []
    page.get_by_label("Link or token").fill(link)
    click_button(page, "Unlock")
    expect(page.locator(".metadata")).to_contain_text("approved")
    expect(page.get_by_role("button", name="Read-only")).to_be_hidden()


def test_a_server_with_attento_token_prompts_for_it(page, link, run_server):
    with run_server(ATTENTO_TOKEN="s3cret") as printed_link:
        assert "s3cret" not in printed_link
        page.goto(printed_link)
        click_button(page, "Enter the token")
        page.get_by_label("Token", exact=True).fill("s3cret")
        click_button(page, "Unlock")
        expect(page.locator("h1")).to_have_text("What people look for")
        assert page.evaluate("localStorage.length") == 0


class _EmptySite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()


def test_another_site_in_the_same_browser_neither_reads_nor_writes(curator, link, curation):
    """The other origin even has the token."""
    request_script = """async ([api, token]) => {
      const body = JSON.stringify({query: 'mutation { reject(node: "Valmora") { id } }'});
      const headers = {"content-type": "application/json", authorization: `Bearer ${token}`};
      const requests = [
        fetch(`${api}?query={counts{events}}`),
        fetch(api, {method: "POST", headers, body}),
        fetch(api, {method: "POST", mode: "no-cors", body}),
      ];
      return Promise.all(requests.map((request) => request.then((response) => response.text(), () => "")));
    }"""
    with ThreadingHTTPServer(("127.0.0.1", 0), _EmptySite) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        other = curator.context.new_page()
        other.goto(f"http://127.0.0.1:{site.server_port}/")
        assert other.evaluate(request_script, [f"{get_base_url(link)}graphql", link.partition("=")[2]]) == [
            "",
            "",
            "",
        ]
        assert other.evaluate("localStorage.length") == 0
        other.set_content(f'<iframe src="{get_base_url(link)}"></iframe>')
        assert "Attento" not in other.frames[1].title()
        site.shutdown()
    assert list_active_corrections(curation) == []


def test_graphiql_comes_from_this_server(curator, link):
    curator.goto(f"{get_base_url(link)}graphql")
    curator.get_by_role("button", name="Execute query").click()
    expect(curator.get_by_label("Result Window")).to_contain_text("Night Harbour")


def test_neo4j_browser_opens_a_node_in_attentos_style(page, link, neo4j_server):
    if not neo4j_server.is_local:
        pytest.skip("Only the local server has Attento's style and guide.")
    open_view(page, link, "node", SPECIAL_CHARACTER_ID)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open in Neo4j Browser").click()
    page = opened.value
    page.get_by_test_id("password").fill(neo4j_server.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_role("heading", name="The highest-weight concepts")).to_be_visible()
    page.get_by_test_id("editor-Run").click()
    nodes = page.locator("g.node")
    expect(nodes).to_have_count(2)
    film, concept = nodes.filter(has_text="星海"), nodes.filter(has_not_text="星海")
    expect(film.locator("circle.b-outline")).to_have_attribute("fill", "#8FD3B6")
    expect(concept.locator("circle.b-outline")).to_have_attribute("fill", "#2B6CB0")
    concept.click(force=True)
    expect(page.get_by_test_id("vizInspector")).to_contain_text(MARKUP)

    page.locator("pre.runnable", has_text="created manually").click()
    page.get_by_test_id("editor-Run").click()
    expect(page.get_by_role("table").first).to_contain_text("ringworld spies")


def test_fifty_thousand_neighbors_are_paginated(page, link, module_graph):
    """Runs last, since it leaves the graph large."""
    module_graph.write(
        "MATCH (hub:Attento {id: $id}) UNWIND range(1, 50000) AS i"
        " CREATE (:Attento:Entity {id: 'many-' + i, name: 'Film ' + i, weight: i})"
        "-[:IS_A {score: 0.95, evidence: 'clicks', attento: 1}]->(hub)",
        id=SPY_FILMS,
    )
    open_view(page, link, "node", SPY_FILMS)
    expect(page.get_by_role("figure")).to_contain_text("10 of 50,004")
    members = locate_card(page, "Includes")
    members.get_by_role("link", name="Next").click()
    expect(members).to_contain_text("13–24 of 50,004")
    expect(members.get_by_role("listitem").first).to_contain_text("Film 49988")
    assert page.locator("main *").count() < 1000

    open_view(page, link, "review")
    queue_rows = page.get_by_role("list", name="Review queue").get_by_role("listitem")
    expect(queue_rows.first).to_be_focused()
    page.keyboard.type("j" * 25)
    expect(queue_rows).to_have_count(60)
