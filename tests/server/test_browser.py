"""The page in a real Chromium."""

import json
import re
import shutil

import pytest
from fake_tmdb import FakeTmdb, movie
from playwright.sync_api import expect, sync_playwright
from served import SHARK, TOKENS, VAGUE, build_tiny
from tiny_sources import write_mirror

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs the chromium program")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, start):
    """Opens the page of a new server. A script error or a breach of the policy fails the test."""
    contexts, problems = [], []

    def open_page(width=1200, **sections):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}))
        page = contexts[-1].new_page()
        page.route(re.compile(r"^(?!http://127\.0\.0\.1)"), lambda route: route.abort())
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line))
        page.goto(str(start(**sections).base_url.copy_with(path="/")))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


def after_turn(page, action):
    replies = page.locator(".reply")
    count = replies.count()
    action()
    expect(replies).to_have_count(count + 1)
    expect(page.locator("#thread")).not_to_have_class(re.compile("busy"))
    return replies.nth(count)


def say(page, text):
    page.get_by_label("Your message").fill(text)
    return after_turn(page, lambda: page.get_by_label("Your message").press("Enter"))


def press(page, name):
    return after_turn(page, page.get_by_role("button", name=name).last.click)


def test_a_whole_conversation_survives_a_reload(visit):
    page = visit()
    others = say(page, VAGUE).locator("article").filter(has_not_text="Jaws")
    wrong = others.first.get_attribute("aria-label")[3:]
    expect(press(page, f"Not it: {wrong}").get_by_label(wrong)).to_have_count(0)
    jaws = say(page, SHARK).get_by_role("article", name="Jaws (1975)")
    expect(jaws.locator("mark").first).to_be_visible()
    press(page, "That's it: Jaws")
    expect(say(page, "who directed it?")).to_contain_text("Steven Spielberg")
    offered = press(page, "More like this").locator("article")
    expect(offered).to_have_count(3)
    offered.first.get_by_role("button", name=re.compile("^Seen")).click()
    expect(offered.first.locator("[aria-pressed=true]")).to_have_count(1)

    page.reload()
    expect(page.locator(".reply")).to_have_count(6)
    expect(page.locator("[data-kind=seen][aria-pressed=true]").last).to_be_visible()
    expect(page.locator("#earlier a")).to_have_count(1)


def test_questions_are_answered_with_buttons(visit):
    page = visit()
    *others, last = say(page, VAGUE).get_by_role("group").filter(has=page.locator(".chip")).all()
    for question in others:
        question.get_by_role("button", name="not sure").click()
    question = last.get_attribute("aria-label")
    reply = after_turn(page, last.get_by_role("button").first.click)
    expect(reply.locator("article").first).to_be_visible()
    expect(reply.get_by_role("group", name=question)).to_have_count(0)


def test_markup_stays_text_and_the_ending_is_folded_away(visit, finder, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    plot = f"A walrus opens a bakery {markup}. " + "He bakes. " * 6 + "The seal did it."
    (tmp_path / "own.json").write_text(json.dumps([{"title": "<b>Tusk</b>", "plot": plot}]))
    finder.own_films.add(tmp_path / "own.json")
    page = visit()
    card = say(page, f"a walrus opens a bakery {markup}").locator("article").first
    expect(card).to_contain_text("<b>Tusk</b>")
    card.locator("summary").click()
    expect(card.locator("details").first).to_contain_text(markup)
    expect(page.locator("#thread img[src=x], h2 b")).to_have_count(0)
    expect(card).not_to_contain_text("The seal did it")
    card.get_by_text("The ending (spoilers)").click()
    expect(card).to_contain_text("The seal did it")


def test_tmdb_gives_a_trailer_and_where_to_watch_with_its_credit(visit, serve):
    tmdb = FakeTmdb([movie(578, "Jaws", 1975)])
    reply = say(visit(tmdb=tmdb.settings(serve(tmdb), timeout=30, deadline=30)), SHARK)
    expect(reply.get_by_role("link", name="Trailer")).to_have_attribute("href", re.compile("578"))
    expect(reply).to_contain_text("Streamly")
    expect(reply).to_contain_text("JustWatch")


def test_a_dropped_file_is_imported(visit):
    page = visit()
    expect(page.locator("#size")).to_contain_text("films")
    dragged = page.evaluate_handle("""() => {
        const data = new DataTransfer();
        data.items.add(new File(["Jaws\\nAlien (1979)\\nZyxqw Vvv\\n"], "seen.txt"));
        return data;
    }""")
    page.dispatch_event("body", "drop", {"dataTransfer": dragged})
    expect(page.locator("#report")).to_contain_text("found 2 films in 3 rows")
    expect(page.locator("#marked [data-kind=seen][aria-pressed=true]")).to_have_count(2)


def test_one_click_builds_the_catalogue(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("moviefinder.server.build._build", build_tiny)
    page = visit(catalog={"source_url": write_mirror(tmp_path / "mirror")})
    page.get_by_role("button", name="Get all").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#catalog")).to_contain_text("The full catalogue is ready")


def test_a_phone_needs_no_sideways_scrolling_and_a_token_signs_in(visit):
    page = visit(width=360, server={"tokens": TOKENS})
    page.get_by_label("Your token").fill(TOKENS["ann"])
    page.keyboard.press("Enter")
    expect(page.locator("#sign-out")).to_contain_text("ann")
    say(page, VAGUE)
    assert page.locator("#scroller").evaluate("box => box.scrollWidth <= box.clientWidth")


def open_operation(page, name):
    operation = page.locator(f".opblock[id$=-{name}]")
    operation.locator(".opblock-summary-control").click()
    return operation


def execute(operation):
    """Where the status of the answer will show."""
    operation.get_by_role("button", name="Execute").click()
    return operation.locator(".live-responses-table tbody .response-col_status")


def test_the_reference_takes_a_token_and_asks_before_deleting(visit, finder):
    page = visit(server={"tokens": TOKENS})
    page.goto(f"{page.url}docs")
    marking = open_operation(page, "update_preference")
    expect(marking).to_contain_text("Mark a film")
    expect(execute(marking)).to_have_text(re.compile("401"))
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(TOKENS["ann"])
    page.keyboard.press("Enter")
    page.locator(".close-modal").click()
    expect(execute(marking)).to_have_text("200")

    erasing = open_operation(page, "erase_preferences")
    page.once("dialog", lambda question: question.dismiss())
    execute(erasing)
    assert finder.recommendations("ann").preferences()
    page.once("dialog", lambda question: question.accept())
    expect(execute(erasing)).to_have_text("204")
    assert not finder.recommendations("ann").preferences()


def test_the_reference_knows_who_signed_in_to_the_chat(visit):
    page = visit(server={"tokens": TOKENS})
    page.get_by_label("Your token").fill(TOKENS["ann"])
    page.keyboard.press("Enter")
    expect(page.locator("#sign-out")).to_contain_text("ann")
    page.goto(f"{page.url}docs")
    expect(execute(open_operation(page, "list_preferences"))).to_have_text("200")
