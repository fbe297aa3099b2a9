"""Every view and selection has an address, so Reload, Back and links work."""

import pytest

# All that a reader could tell two states of the page apart by.
STATE = """[
    document.body.innerText, document.documentElement.dataset.theme, byId("search").value,
    document.querySelector(".view:not([hidden]) [aria-sort]")?.textContent,
    [...document.querySelectorAll(".view:not([hidden]) :is(.lit, .current, .picked, .dim, :checked)")].length,
]"""


def state(page):
    page.mouse("mouseMoved", 0, 0)
    return page.evaluate(STATE)


def test_each_move_survives_a_reload_and_back_undoes_it(browser, small):
    page = browser.open(small.html, size=(1900, 900))
    moves = [
        ("#findings .headline", "/spare"),
        ("#tab-timeline",),
        ("#critical",),
        ("#tab-graph",),
        ("#levels a", "Files"),
        ("#picture .node", "reduce"),
        ("#picture .edge text", "768 KiB"),
        ("#tab-datasets",),
        ("#datasets th a", "Read"),
        ("#datasets td a", "/total"),
        ("#tab-map",),
        ("#theme",),
    ]
    states = [state(page)]
    for move in moves:
        page.click(*move)
        states.append(state(page))
        assert states[-1] != states[-2], move
        page.reload()
        assert state(page) == states[-1], move
    for earlier in reversed(states[:-1]):
        page.travel(-1)
        assert state(page) == earlier
    page.travel(2)
    assert state(page) == states[2]


@pytest.mark.parametrize("view", ["graph", "timeline", "map"])
def test_a_zoom_survives_a_reload(browser, small, view):
    def window():
        ticks = page.texts(f"#{view} .ruler span")
        return ticks or page.each("#picture .node", "element.getBoundingClientRect().x")

    page = browser.open(small.html, f"#view={view}")
    whole = window()
    for _ in range(3):
        page.click(f"#{view}-zoom button", "+")
    page.until("location.hash.includes('zoom') && !address.timer")
    zoomed = window()
    page.reload()
    assert zoomed != whole and window() == (pytest.approx(zoomed, abs=8) if view == "graph" else zoomed)


def test_a_search_and_a_page_of_a_table_survive_a_reload(browser, folded):
    page = browser.open(folded.html, "#view=datasets")
    page.type("#search", "part /x")
    page.click("#datasets .pager a", "Next")
    before = state(page)
    page.reload()
    assert state(page) == before and len(page.rows("#datasets")) == 100


def test_the_address_of_an_action_opens_the_page_at_it(browser, slow):
    for action in slow.json["actions"]:
        page = browser.open(slow.html, f"#action={action['id']}", size=(1200, 500))
        assert page.in_sight("#actions h3")[0] == action["title"]
        assert page.texts("#actions .chosen h3") == [action["title"]]
        assert page.in_sight("#actions .chosen .sign") == ["see 1 blind spot above"]
    first = slow.json["actions"][0]
    page.evaluate(
        f"new Promise(done => (onhashchange = () => done(), location.hash = 'action={first['id']}'))"
    )
    assert page.in_sight("#actions .chosen h3") == [first["title"]]


def test_back_returns_to_the_place_on_the_overview(browser, slow):
    page = browser.open(slow.html, size=(1200, 500))
    page.centre(".hotspot a")
    before = page.evaluate("scrollY")
    page.click(".hotspot a")
    assert page.in_sight("#lanes .lit a")
    page.travel(-1)
    assert page.evaluate("scrollY") == before > 0


@pytest.mark.parametrize(
    ("address", "notice"),
    [
        ("#action=gone-9", "This report has no action “gone-9”. "),
        ("#view=constructor", "This report has no view “constructor”. "),
        ("#view=graph&zoom=a,b&level=none&node=999&edge=-1", ""),
        ("#view=timeline&zoom=-5,0&page=1e9&sort=%", ""),
        ("#view=map&byte=x&zoom=1e30,1e30&sort=constructor", ""),
    ],
)
def test_a_wrong_address_still_shows_the_report(browser, small, address, notice):
    page = browser.open(small.html, address)
    assert page.texts("#notice") == [notice]
    assert page.in_sight("#verdict > p, #picture .node, tbody a")
