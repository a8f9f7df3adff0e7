"""The page in a real Chromium."""

import json
import re
import shutil
import threading

import pytest
from fake_tmdb import FakeTmdb, error, movie
from playwright.sync_api import expect, sync_playwright
from served import SHARK, TOKENS, VAGUE, build_tiny
from tiny_sources import write_mirror

from moviefinder import Settings
from moviefinder.server.build import Build

expect.set_options(timeout=60_000)

SECTIONS = set(Settings.model_fields) - {"home", "config"}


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

    def watch(page):
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line))

    def open_page(width=1200, **sections):
        size = {"width": width, "height": 844}
        contexts.append(context := browser.new_context(viewport=size, has_touch=width < 600))
        context.route(re.compile(r"^(?!http://127\.0\.0\.1)"), lambda route: route.abort())
        context.on("page", watch)
        page = context.new_page()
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


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def sign_in(page, remember=False):
    page.get_by_label("Remember it").set_checked(remember)
    page.get_by_label("Your token").fill(TOKENS["ann"])
    page.keyboard.press("Enter")
    expect(page.locator("#sign-out")).to_contain_text("ann")


def films_in(reply):
    return [card.get_attribute("aria-label")[3:] for card in reply.locator("article").all()]


def choose_an_answer(reply):
    """The first option of the first question, and how the panel will word it."""
    question = reply.locator(".question").first
    option = question.get_by_role("button").first
    option.click()
    return option, f"{question.get_attribute('aria-label')} {option.text_content()}"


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


def test_the_panel_removes_clues_and_brings_films_back(visit):
    page = visit()
    first = films_in(say(page, VAGUE))[0]
    say(page, "there was a shark")
    clues, turned_down = page.locator("#understood li"), page.locator("#turned-down li")
    expect(clues).to_have_text([VAGUE, "there was a shark"])
    assert films_in(press(page, "Remove: there was a shark"))[0] == first
    expect(clues).to_have_text([VAGUE])
    assert first not in films_in(press(page, f"Not it: {first}"))
    page.reload()
    expect(turned_down).to_have_text([first])
    assert films_in(press(page, f"Bring back: {first}"))[0] == first
    expect(turned_down).to_have_count(0)
    page.locator("#new").click()
    expect(page.locator("#panel")).to_be_hidden()


def test_the_panel_removes_wishes(visit):
    page = visit()
    say(page, "recommend me a comedy from the 90s")
    expect(page.locator("#panel-summary")).to_have_text("2 wishes")
    expect(press(page, re.compile("Remove: .*comed")).locator("article")).to_have_count(3)
    expect(page.locator("#panel-summary")).to_have_text("1 wish")


@pytest.mark.parametrize("button", ["That's it", "Not it"])
def test_a_stale_tab_acts_on_the_film_that_it_shows(visit, finder, button):
    page = visit()
    first, second, *_ = films_in(say(page, VAGUE))
    [stored] = finder.conversations()
    moved = finder.conversation(stored["id"]).send("not 1")
    assert second.startswith(moved.candidates[0]["title"])
    page.get_by_role("button", name=f"{button}: {second}").click()
    expect(page.locator(".reply")).to_have_count(3)  # It catches up, too.
    if button == "Not it":
        expect(page.locator("#turned-down li")).to_have_text([second, first])
    else:
        expect(page.locator(".card.found")).to_have_attribute("aria-label", second)


def test_the_closing_question_shows_and_the_terminal_prompts_do_not(visit):
    page = visit()
    reply = say(page, VAGUE)
    expect(reply.locator(".question p").first).to_contain_text("A. ")
    expect(reply.locator(".prose")).to_have_count(1)
    page.locator("#new").click()
    expect(page.locator(".reply")).to_have_count(0)
    reply = say(page, SHARK)
    expect(reply.locator(".closing")).to_have_text("Jaws (1975): Is that it?")
    expect(reply.locator(".prose")).to_have_count(1)
    expect(say(page, "yes").locator(".prose").first).to_have_text("Jaws (1975) it is.")


def test_a_chosen_answer_survives_typing_and_goes_with_the_message(visit):
    page = visit()
    option, answer = choose_an_answer(say(page, VAGUE))
    say(page, "thanks")
    page.reload()
    expect(option).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Your message").fill("there was a storm")
    page.keyboard.press("Enter")
    expect(page.locator("#understood li")).to_have_text([VAGUE, "there was a storm", answer])


def test_a_chosen_answer_goes_with_a_verdict(visit):
    page = visit()
    _, answer = choose_an_answer(say(page, VAGUE))
    press(page, "None of these")
    expect(page.locator("#understood li")).to_have_text([VAGUE, answer])
    expect(page.locator("#turned-down li").first).to_be_visible()


@pytest.mark.parametrize("message", ["2", f"another film: {SHARK}", "undo"])
def test_a_chosen_answer_does_not_outlive_its_search(visit, message):
    page = visit()
    say(page, VAGUE)
    _, answer = choose_an_answer(say(page, "there was a storm"))
    say(page, message)
    expect(page.locator(".reply")).to_have_count(3)
    expect(page.locator("#panel")).not_to_contain_text(answer)


def test_a_draft_survives_switching_and_reloading(visit):
    page = visit()
    box = page.get_by_label("Your message")
    say(page, SHARK)
    box.fill("and a police chief")
    page.locator("#new").click()
    expect(box).to_have_value("")
    box.fill("a rat who cooks")
    page.locator("#earlier a").click()
    expect(box).to_have_value("and a police chief")
    page.reload()
    expect(box).to_have_value("and a police chief")
    page.locator("#new").click()
    expect(box).to_have_value("a rat who cooks")
    after_turn(page, lambda: box.press("Enter"))
    page.reload()
    expect(page.locator(".reply")).to_have_count(1)
    expect(box).to_have_value("")


def test_a_phone_has_the_verdicts_and_the_questions_within_a_screen(visit):
    page = visit(width=390)
    reply = say(page, VAGUE)
    expect(reply.locator("article")).to_have_count(5)
    expect(reply.locator(".question")).to_have_count(2)
    for verdict in reply.locator(".card .live button").all():
        expect(verdict).to_be_in_viewport(ratio=1)
    expect(reply.locator(".question").first).to_be_in_viewport()
    top = reply.locator("article").first.bounding_box()["y"]
    last = reply.locator(".steps").bounding_box()
    assert last["y"] + last["height"] - top < page.viewport_size["height"]
    second = reply.locator("article").nth(1)
    expect(second.locator("blockquote")).to_be_hidden()
    second.get_by_role("button", name="Details").click()
    expect(second.locator("blockquote")).to_be_visible()


def test_every_action_is_a_few_tabs_and_some_arrows_from_the_box(visit):
    page = visit()
    say(page, VAGUE)
    press(page, "Not it: ")
    page.evaluate("addEventListener('focusin', (event) => (event.target.dataset.reached = ''))")
    for key, stops in (("Shift+Tab", 5), ("Tab", 2)):
        page.get_by_label("Your message").focus()
        for _ in range(stops):
            page.keyboard.press(key)
            for arrow in ("ArrowLeft", "ArrowRight"):
                while True:
                    before = page.evaluate_handle("document.activeElement")
                    page.keyboard.press(arrow)
                    if before.evaluate("control => control === document.activeElement"):
                        break
    expect(page.locator(":is(a, button, summary):not([data-reached]):visible")).to_have_count(0)

    second = films_in(page.locator(".reply").last)[1]
    page.get_by_label("Your message").focus()
    for key in [*["Shift+Tab"] * 4, "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".card.found")).to_have_attribute("aria-label", second)


def test_conversations_past_the_hundredth_can_be_reached(visit, finder):
    finder.conversation().send(SHARK)
    for _ in range(104):
        finder.conversation().send("hello")
    page = visit()
    links, more = page.locator("#earlier a"), page.get_by_role("button", name="Show older")
    expect(links).to_have_count(100)
    more.click()
    expect(links).to_have_count(105)
    expect(more).to_be_hidden()
    links.last.click()
    expect(page.locator(".said")).to_contain_text(SHARK)
    expect(links.last).to_have_attribute("aria-current", "page")


@pytest.mark.parametrize("remember", [False, True])
def test_signing_out_reaches_other_tabs(visit, remember):
    page = visit(server={"tokens": TOKENS})
    sign_in(page, remember)
    say(page, SHARK)
    other, away = another_tab(page), another_tab(page)
    if not remember:
        sign_in(other)
        sign_in(away)
    expect(other.locator(".reply")).to_have_count(1)
    other.get_by_label("Your message").fill("something private")
    away.goto(f"{page.url.partition('#')[0]}health")
    page.locator("#sign-out").click()
    expect(page.locator("#sign-in")).to_be_visible()
    away.go_back()
    for tab in (other, away):
        expect(tab.locator("#sign-in")).to_be_visible()
        expect(tab.locator(".reply, #earlier a")).to_have_count(0)
        assert not re.search("private|ann-", tab.evaluate("JSON.stringify(sessionStorage)"))


def test_visitors_see_no_commands_or_variable_names(visit, serve, home):
    tmdb = FakeTmdb([])
    tmdb.fault = lambda request: error(401)
    page = visit(tmdb=tmdb.settings(serve(tmdb), timeout=30, deadline=30))
    expect(say(page, SHARK).locator(".notice")).to_contain_text("TMDB refused the key. The facts")
    (home / "index" / "CURRENT").write_text("damaged")
    expect(say(page, "there was a boat")).to_contain_text("index")
    assert not re.search("`|moviefinder setup|TMDB_", page.locator("body").text_content())


def test_advice_for_operators_is_cut_and_the_rest_kept(visit):
    page = visit()
    cut = "async (text) => (await import('./static/wording.js')).forVisitors(text)"
    for text, left in {
        "The model did not answer in 5 s (llm.qa.timeout).": "The model did not answer in 5 s.",
        "It failed. Run `moviefinder setup`, or use --mirror. I went on.": "It failed. I went on.",
        "MY_FILMS.csv and search.csv are empty.": "MY_FILMS.csv and search.csv are empty.",
        **{f"It failed. Check {name}.timeout.": "It failed." for name in SECTIONS},
    }.items():
        assert page.evaluate(cut, text) == left


def test_markup_stays_text_and_the_ending_is_folded_away(visit, finder, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    plot = f"A walrus opens a bakery {markup}. " + "He bakes. " * 6 + "The seal did it."
    (tmp_path / "own.json").write_text(json.dumps([{"title": "<b>Tusk</b>", "plot": plot}]))
    finder.own_films.add(tmp_path / "own.json")
    page = visit()
    card = say(page, f"a walrus opens a bakery {markup}").locator("article").first
    expect(card).to_contain_text("<b>Tusk</b>")
    expect(page.locator("#panel")).to_contain_text(markup)
    card.locator("summary").click()
    expect(card.locator("details").first).to_contain_text(markup)
    expect(page.locator("img[src=x], h2 b")).to_have_count(0)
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
    page.get_by_label("Show only").select_option("unmatched")
    page.locator("#marked").get_by_role("button", name="Change the film for Zyxqw Vvv").click()
    page.get_by_label("The right film for Zyxqw Vvv").fill("Titanic")
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("0 of 3 films")
    page.get_by_label("Show only").select_option("")
    page.get_by_label("Search your films").fill("tita")
    expect(page.locator("#marked li")).to_have_count(1)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Export", exact=True).click()
    assert "Titanic" in saved.value.path().read_text("utf-8")


def test_one_click_builds_the_catalogue_and_its_progress_stays_in_view(
    visit, tmp_path, monkeypatch
):
    searched, follow = threading.Event(), Build._follow
    monkeypatch.setattr(Build, "_follow", lambda *given: searched.wait(90) and follow(*given))
    monkeypatch.setattr("moviefinder.server.build._build", build_tiny)
    page = visit(width=390, catalog={"source_url": write_mirror(tmp_path / "mirror")})
    page.get_by_role("button", name="Get all").click()
    say(page, VAGUE)
    say(page, "not 1")
    expect(page.get_by_role("progressbar")).to_be_in_viewport(ratio=1)
    searched.set()
    expect(page.get_by_text("The full catalogue is ready").first).to_be_in_viewport()
    say(page, "hello")
    expect(page.locator("#catalog")).not_to_be_in_viewport()


def test_a_phone_needs_no_sideways_scrolling_and_a_token_signs_in(visit):
    page = visit(width=360, server={"tokens": TOKENS})
    sign_in(page)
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
    sign_in(page)
    page.goto(f"{page.url}docs")
    expect(execute(open_operation(page, "list_preferences"))).to_have_text("200")
