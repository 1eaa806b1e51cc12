"""Opens the pages that `--report` writes in Chromium, and uses them as a designer would."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, expect, sync_playwright

PROWESS, OUT = (Path(argument).resolve() for argument in sys.argv[1:3])

# The server stuns the mage just before it casts, which its client cannot know in time.
AMBUSH = """
tags = ["Cue.Cast", "State.Stunned"]
attribute_sets.Vitals = { Health = 100, Mana = 50 }
effects.Stun = { duration = 1, grant_tags = ["State.Stunned"] }
effects.Scorch.modifiers = [{ attribute = "Health", value = -30 }]

[abilities.Bolt]
requires = "!State.Stunned"
cost = { Mana = 20 }
cooldown = 0.5
steps = [{ do = "commit" }, { do = "cue", tag = "Cue.Cast" }, { do = "apply", effect = "Scorch", to = "target" }]

[scenario]
actors.mage = { attribute_sets = ["Vitals"], abilities = ["Bolt"], player = true }
actors.troll = { attribute_sets = ["Vitals"] }
timeline = [
  { at = 0.95, do = "apply", actor = "mage", effect = "Stun" },
  { at = 1, do = "activate", actor = "mage", ability = "Bolt", target = "troll", fails = "tags" },
  { at = 3, do = "activate", actor = "mage", ability = "Bolt", target = "troll" },
  { at = 4, do = "expect", actor = "troll", attribute = "Health", equals = 70 },
]
"""

OPENING = """
attribute_sets.Vitals = { Health = 100, Damage = { meta = true, drains = ["Health"] } }
effects.Hit.modifiers = [{ attribute = "Damage", value = 30 }]

[scenario]
actors.knight = { attribute_sets = ["Vitals"] }
timeline = [
  { at = 0, do = "apply", actor = "knight", effect = "Hit" },
  { at = 1, do = "expect", actor = "knight", attribute = "Health", equals = 70 },
]
"""

MARKUP = "</script><img src=x onerror=alert(1)><!--<script>&amp;{runs}"
HOSTILE = """
tags = ["tag NAME", "cue NAME"]
attribute_sets.Set."attribute NAME" = { regen = 1 }
effects."effect NAME" = { duration = 1, grant_tags = ["tag NAME"], cues = ["cue NAME"] }
abilities."ability NAME".steps = [{ do = "apply", effect = "effect NAME" }]

[scenario]
actors."NAME" = { attribute_sets = ["Set"], abilities = ["ability NAME"], player = true }
timeline = [
  { at = 0.5, do = "activate", actor = "NAME", ability = "ability NAME" },
  { at = 2, do = "expect", actor = "NAME", effect = "effect NAME", stacks = 9 },
]
""".replace("NAME", MARKUP)


# Ten swings in 10 s, of which half land.
SWINGS = """
attribute_sets.Body = { Health = 1000, Power = 10 }
effects.Cut = { chance = 0.5, modifiers = [{ attribute = "Health", value = "-source.Power" }] }
abilities."Swing" = { cooldown = 1, steps = [{ do = "commit" }, { do = "apply", effect = "Cut", to = "target" }] }

[scenario]
tick_rate = 1
actors."ann" = { attribute_sets = ["Body"], abilities = ["Swing"], priorities = ["Swing"] }
actors.bob = { attribute_sets = ["Body"] }
fight = { duration = 10, runs = 400, expect = [{ figure = "dps", actor = "ann", at_most = 6 }] }
"""


def scenario(name, text):
    (OUT / name).write_text(text, encoding="utf-8")
    return name


@contextmanager
def report(browser, name, *arguments, status=0):
    """Gives the command's page and its JSON. The page must raise no error and fetch nothing."""
    path = OUT / f"{name}.html"
    done = subprocess.run([PROWESS, *arguments, "--json", "--report", path], cwd=OUT, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    page, troubles = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: message.type != "error" or troubles.append(message.text))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_function(f"() => {'tips' if arguments[0] == 'sim' else 'onScreen'}.size > 0")
    page.screenshot(path=OUT / f"{name}.png")
    yield page, json.loads(done.stdout)
    assert not troubles, troubles
    page.close()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def headings(page):
    return page.locator("h2 > span")


def canvas(page, actor, name):
    section = page.locator("section", has=page.get_by_text(actor, exact=True))
    return section.locator(".row", has=page.get_by_text(name, exact=True)).locator("canvas")


def pixel(canvas, share):
    """How far from the left of `canvas` that share of the seconds in view ends."""
    return canvas.evaluate("(it, share) => MARGIN.left + share * (it.clientWidth - MARGIN.left - MARGIN.right)", share)


def point(page, canvas, share):
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + pixel(canvas, share), box["y"] + box["height"] / 2)
    return page.locator("#tip")


def is_painted(canvas, share):
    return canvas.evaluate(
        "(it, x) => it.getContext('2d').getImageData(x, it.height / 2, 1, 1).data[3] > 0", pixel(canvas, share)
    )


def filters_choose_actors_kinds_and_names(browser):
    with report(browser, "offline", "run", scenario("ambush.toml", AMBUSH)) as (page, _):
        expect(headings(page)).to_have_text(["mage", "troll"])
        button(page, "troll").click()
        expect(headings(page)).to_have_text(["troll"])
        expect(page.locator("main .name")).to_have_text(["Health", "Scorch"])
        button(page, "mage").click(modifiers=["Shift"])
        expect(headings(page)).to_have_text(["mage", "troll"])
        button(page, "mage").click()
        expect(page.locator("main .name")).to_have_text(["Mana", "Bolt", "Stun", "State.Stunned", "Cue.Cast"])
        button(page, "Tags").click()
        page.get_by_role("searchbox").fill("STUN")
        expect(page.locator("main .name")).to_have_text(["Stun"])
        page.get_by_role("searchbox").fill("no such name")
        expect(page.locator("#empty")).to_be_visible()
        expect(page.locator("#comparison")).to_be_hidden()


def charts_show_what_happened_and_zoom(browser):
    with report(browser, "offline", "run", scenario("ambush.toml", AMBUSH)) as (page, _):
        stun, health = canvas(page, "mage", "Stun"), canvas(page, "troll", "Health")
        assert [is_painted(stun, seconds / 4) for seconds in (0.7, 1.3, 2.2)] == [False, True, False]
        expect(point(page, health, 2.8 / 4)).to_contain_text("s\n100")
        expect(point(page, health, 3.2 / 4)).to_contain_text("s\n70")
        expect(point(page, canvas(page, "mage", "Bolt"), 1 / 4)).to_contain_text("cannot start (tags_blocked)")
        point(page, stun, 1.1 / 4)
        page.mouse.down()
        point(page, stun, 1.8 / 4)
        page.mouse.up()
        assert is_painted(stun, 0.05) and is_painted(stun, 0.95)
        button(page, "Whole run").click()
        expect(page.locator("#ruler")).to_have_attribute("aria-label", "0 to 4 seconds")


def a_hit_at_time_zero_shows(browser):
    with report(browser, "opening", "run", scenario("opening.toml", OPENING)) as (page, _):
        expect(page.locator("main .name")).to_have_text(["Damage", "Health", "Hit"])
        assert is_painted(canvas(page, "knight", "Health"), 0)
        expect(point(page, canvas(page, "knight", "Damage"), 0)).to_contain_text("0 s gets 30")


def a_client_is_set_against_the_server(browser):
    with report(browser, "network", "run", scenario("ambush.toml", AMBUSH), "--net", "rtt=200") as (page, _):
        expect(page.locator("h2 small").first).to_have_text("against the client of mage, 1 correction")
        mana = canvas(page, "mage", "Mana")
        expect(point(page, mana, 1.08 / 4)).to_contain_text("server: 50\nclient: 30")
        expect(point(page, mana, 2 / 4)).to_contain_text("server: 50\nclient: 50")
        expect(point(page, canvas(page, "mage", "Cue.Cast"), 1 / 4)).to_contain_text("mispredicted: plays")
        [corrected] = page.evaluate("() => run.clients[0].corrections")
        assert 1.1 < corrected < 1.5, corrected
        expect(point(page, mana, corrected / 4)).to_contain_text("the client was corrected")
        page.emulate_media(color_scheme="dark")
        page.screenshot(path=OUT / "network-dark.png")
        page.locator("#client").select_option(label="no client")
        expect(point(page, mana, 1.08 / 4)).not_to_contain_text("client")


def names_stay_text(browser):
    files = [scenario("ambush.toml", AMBUSH), scenario("&lt;hostile&gt;.toml", HOSTILE)]
    with report(browser, "hostile", "run", *files, "--net", "rtt=50", status=1) as (page, _):
        kinds = ["attribute", "ability", "effect", "tag", "cue"]
        expect(page.locator("main .name")).to_have_text([f"{kind} {MARKUP}" for kind in kinds])
        expect(headings(page)).to_have_text([MARKUP])
        expect(page.locator("#notes")).to_contain_text(MARKUP)
        expect(page).to_have_title(files[1])
        expect(point(page, page.locator("main canvas").first, 0.5)).to_contain_text(MARKUP)
        button(page, MARKUP).click()
        expect(page.locator("img")).to_have_count(0)
        expect(page.locator("script")).to_have_count(2)
        page.locator("#run").select_option(index=0)
        expect(headings(page)).to_have_text(["mage", "troll"])


def a_full_match_stays_light(browser):
    with report(browser, "match", "match", "--bots", "16", "--seconds", "60") as (page, _):
        assert (OUT / "match.html").stat().st_size < 1_000_000
        expect(headings(page).first).to_have_text("Bot 1")
        button(page, "Bot 12").click()
        expect(headings(page).filter(has_not_text="Bot 12")).to_have_count(0)
        expect(canvas(page, "Bot 12", "Health")).to_be_visible()
        button(page, "All").click()
        assert {f"Bot {number + 1}" for number in range(16)} <= set(headings(page).all_inner_texts())
        canvas(page, "Bot 16", "Health").scroll_into_view_if_needed()
        page.wait_for_function("() => onScreen.size > 0")
        assert page.evaluate("() => onScreen.size") < 100 < page.locator("canvas").count()


def a_networked_match_marks_every_correction(browser):
    arguments = ["match", "--bots", "4", "--seconds", "20", "--net", "rtt=100,jitter=10,loss=5"]
    with report(browser, "networked-match", *arguments) as (page, result):
        button(page, "All").click()
        tallies = page.locator("h2", has_not_text=":").locator("small").all_inner_texts()
        marked = sum(int(tally.split()[-2]) for tally in tallies)
        assert len(tallies) == 4 and marked == result["corrections"] > 0, (tallies, result["corrections"])


def a_sim_draws_distributions_sweeps_and_weights(browser: Browser) -> None:
    arguments = ["sim", scenario("swings.toml", SWINGS), "--sweep", "ann.Power=0..20:10", "--weights", "ann.Power"]
    with report(browser, "sim", *arguments) as (page, result):
        expect(page.locator("#verdict")).to_have_text("Passed over 400 runs")
        expect(headings(page)).to_have_text(["Stat weights", "Sweep of ann.Power", "The fight", "ann", "bob"])
        [dps] = [figure for figure in result["figures"] if figure["name"] == "ann.dps"]
        # Five hits are the likeliest, in a quarter of the runs.
        [share] = [share for low, _, share in dps["histogram"] if low == 5]
        assert 0.18 < share < 0.32, share
        histogram = page.get_by_role("img", name="distribution of ann.dps", exact=True)
        five = (5 - dps["min"]) / (dps["max"] - dps["min"])
        expect(point(page, histogram, (five + 0.04) / 1.08)).to_contain_text(f"5: {int(100 * share)}")
        assert is_painted(histogram, (five + 0.04) / 1.08)
        sweep = page.get_by_role("img", name="ann.dps against ann.Power", exact=True)
        expect(point(page, sweep, 0)).to_have_text("ann.Power = 0\nann.dps: 0 (0 to 0)")
        expect(point(page, sweep, 1)).to_contain_text("ann.Power = 20")
        button(page, "bob").click()
        page.get_by_role("searchbox").fill("DPS.swing")
        expect(page.locator("tbody th")).to_have_text(["ann.dps.Swing"])
        expect(page.locator("main canvas")).to_have_count(2)


def a_sim_sets_two_versions_side_by_side_and_names_stay_text(browser: Browser) -> None:
    before = SWINGS.replace('"ann"', f'"{MARKUP}"').replace('"Swing"', f'"{MARKUP}"')
    files = [scenario("before.toml", before), scenario("after.toml", before.replace("Power = 10", "Power = 20"))]
    with report(browser, "versions", "sim", files[0], "--compare", files[1], status=1) as (page, _):
        expect(page.locator("#notes")).to_contain_text(f"expected mean {MARKUP}.dps <= 6")
        changes = page.locator("section", has_text="Changes in after.toml")
        expect(changes.locator("tbody th").first).to_have_text(f"{MARKUP}.dps")
        expect(point(page, page.locator("main canvas").first, 0.5)).to_contain_text("other version")
        expect(page.locator("img")).to_have_count(0)
        expect(page.locator("script")).to_have_count(2)


OUT.mkdir(parents=True, exist_ok=True)
with sync_playwright() as playwright:
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
    for test in [
        filters_choose_actors_kinds_and_names,
        charts_show_what_happened_and_zoom,
        a_hit_at_time_zero_shows,
        a_client_is_set_against_the_server,
        names_stay_text,
        a_full_match_stays_light,
        a_networked_match_marks_every_correction,
        a_sim_draws_distributions_sweeps_and_weights,
        a_sim_sets_two_versions_side_by_side_and_names_stay_text,
    ]:
        test(chromium)
        print("ok", test.__name__, flush=True)
