"""Opens the pages of `--report` and of the inspector in Chromium, and uses them as a designer would."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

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

# A cast is refused at 5 s, ten seconds before the end.
SKIRMISH = """
tags = ["State.Stunned"]
attribute_sets.Vitals = { Health = 100, Mana = { base = 50, max = 50, regen = 1 } }
effects.Scorch.modifiers = [{ attribute = "Health", value = -30 }]
effects.Vigour = { duration = 30, modifiers = [{ attribute = "Health", op = "multiply", value = 1.5 }] }
abilities.Rest.steps = [{ do = "wait", seconds = 60 }]

[effects.Stun]
duration = 2
grant_tags = ["State.Stunned"]

[abilities.Bolt]
requires = "!State.Stunned"
cost = { Mana = 30 }
steps = [
  { do = "commit" },
  { do = "wait", seconds = 1.5 },
  { do = "apply", effect = "Scorch", to = "target" },
]

[scenario]
actors.mage = { attribute_sets = ["Vitals"], abilities = ["Bolt"], target = "ogre" }
actors.ogre = { attribute_sets = ["Vitals"] }
timeline = [
  { at = 1, do = "activate", actor = "mage", ability = "Bolt" },
  { at = 4.5, do = "apply", actor = "mage", effect = "Stun", source = "ogre" },
  { at = 5, do = "activate", actor = "mage", ability = "Bolt", fails = "cost" },
  { at = 15, do = "expect", actor = "ogre", attribute = "Health", equals = 70 },
]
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
    with opened(browser, path.as_uri()) as page:
        page.wait_for_function(f"() => {'tips' if arguments[0] == 'sim' else 'onScreen'}.size > 0")
        page.screenshot(path=OUT / f"{name}.png")
        yield page, json.loads(done.stdout)


@contextmanager
def opened(browser: Browser, url: str) -> Iterator[Page]:
    """The page must raise no error, and fetch nothing from elsewhere."""
    page, troubles = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.on("pageerror", troubles.append)
    # A command that is refused, or a game that has gone, is logged as a failed load.
    is_trouble = lambda message: message.type == "error" and not message.text.startswith("Failed to load resource")
    page.on("console", lambda message: is_trouble(message) and troubles.append(message.text))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(url) or troubles.append(request.url))
    page.goto(url)
    yield page
    assert not troubles, troubles
    page.close()


@contextmanager
def inspector(browser: Browser, *arguments: str) -> Iterator[tuple[Page, subprocess.Popen]]:
    """Gives the page of a command that offers the inspector, and its process."""
    with subprocess.Popen([PROWESS, *arguments], cwd=OUT, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stdout if line.startswith("inspector at "))
            with opened(browser, url) as page:
                expect(page.locator("#subject-name")).not_to_be_empty()
                yield page, process
        finally:
            process.terminate()
    assert process.returncode == 0, process.returncode


def item(page: Page, panel: str, name: str) -> Locator:
    return page.locator(f".panel.{panel} .item", has=page.get_by_text(name, exact=True))


def scrub(page: Page, seconds: float) -> None:
    page.locator("#scrub").evaluate("(it, value) => { it.value = value; it.oninput(); }", seconds)
    expect(page.locator("#clock")).to_contain_text(f"{seconds:.2f} s")


def command(page: Page, form: str, kind: str, text: str, number: float | None = None) -> None:
    page.locator(f"#{form} select").select_option(kind)
    page.locator(f"#{form} input").first.fill(text)
    if number is not None:
        page.locator("#change-number").fill(str(number))
    page.locator(f"#{form} button").click()


def export(page: Page, name: str) -> str:
    """Gives the URL of the file."""
    with page.expect_download() as download:
        button(page, "Export report").click()
    download.value.save_as(OUT / name)
    assert page.url.split("/")[-2] not in (OUT / name).read_text(encoding="utf-8")
    return (OUT / name).as_uri()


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


def expect_the_refusal(page: Page) -> None:
    why = page.locator("#why")
    # It paid 30 of 50 at 1 s, and has regained 1 a second.
    expect(why).to_contain_text("needs 30 Mana and has 24, so it is 6 short")
    expect(why).to_contain_text("State.Stunned is granted by Stun from ogre (1.5 s left)")
    expect(why.locator("mark")).to_have_text(["{ Mana = 30 }", '"!State.Stunned"', '["State.Stunned"]'])
    expect(why).to_contain_text("Stun grants State.Stunned here: skirmish.toml:10:14")
    expect(item(page, "effects", "Stun").locator(".value")).to_have_text("1.50 s")


def a_refusal_of_ten_seconds_ago_is_found_explained_and_exported(browser: Browser) -> None:
    with inspector(browser, "inspect", scenario("skirmish.toml", SKIRMISH)) as (page, process):
        expect(page.locator("#verdict")).to_have_text("Paused: the scenario has ended")
        expect(page.locator("#listed button")).to_have_text(["mage1", "ogre"])
        scrub(page, 2)
        expect(item(page, "runs", "Bolt").locator("mark")).to_have_text('{ do = "wait", seconds = 1.5 }')
        page.screenshot(path=OUT / "inspector-step.png")
        page.locator("#entries button", has_text="10.0 s ago").click()
        expect_the_refusal(page)
        page.screenshot(path=OUT / "inspector.png")
        process.terminate()
        process.wait()
        expect(page.locator("#verdict")).to_contain_text("not answering")
        url = export(page, "exported.html")
    with opened(browser, url) as page:
        expect_the_refusal(page)
        expect(button(page, "Step")).to_be_hidden()
        page.screenshot(path=OUT / "exported.png")
        scrub(page, 2)
        expect(item(page, "runs", "Bolt")).to_contain_text("wait")
        expect(point(page, page.locator(".row", has_text="Stun").first.locator("canvas"), 5.5 / 15)).to_contain_text("1 stack")


def scrubbing_shows_and_explains_each_moment(browser: Browser) -> None:
    with inspector(browser, "inspect", scenario("skirmish.toml", SKIRMISH)) as (page, _):
        button(page, "ogre").click()
        health = item(page, "attributes", "Health")
        expect(health.locator(".value")).to_have_text("70")
        scrub(page, 2.5)
        expect(page.locator("#clock")).to_contain_text("tick 151 · 12.5 s ago")
        button(page, "Previous tick").click()
        expect(health.locator(".value")).to_have_text("100")
        button(page, "Next tick").click()
        expect(health.locator(".value")).to_have_text("70")
        health.get_by_role("button").click()
        expect(health).to_contain_text("Health = 70\n  base 70")
        point(page, page.locator(".row", has_text="Health").locator("canvas"), 1 / 15)
        page.mouse.down()
        page.mouse.up()
        expect(health).to_contain_text("Health = 100")
        button(page, "Latest").click()
        expect(page.locator("#clock")).to_have_text("15.00 s · tick 901")


def the_game_is_stepped_stopped_at_breakpoints_and_changed(browser: Browser) -> None:
    with inspector(browser, "inspect", scenario("skirmish.toml", SKIRMISH), "--at", "0.5") as (page, _):
        clock, verdict = page.locator("#clock"), page.locator("#verdict")
        expect(clock).to_have_text("0.50 s · tick 31")
        button(page, "Step").click()
        expect(clock).to_have_text("0.52 s · tick 32")
        command(page, "break", "starts", "Bolt")
        expect(page.locator("#breakpoints button")).to_have_text(["mage: Bolt starts ✕"])
        button(page, "Resume").click()
        expect(verdict).to_have_text("Paused: mage: Bolt starts")
        expect(clock).to_have_text("1.00 s · tick 61")
        page.locator("#breakpoints button").click()

        button(page, "ogre").click()
        command(page, "break", "condition", "Helth < 80")
        expect(page.locator("#reply")).to_contain_text("`Health`")
        command(page, "break", "condition", "Health < 80")
        expect(page.locator("#breakpoints button")).to_have_text(["ogre: Health < 80 ✕"])
        button(page, "Resume").click()
        expect(clock).to_have_text("2.50 s · tick 151")
        expect(verdict).to_have_text("Paused: ogre: Health < 80")

        health = item(page, "attributes", "Health")
        command(page, "change", "set", "Health", 40)
        expect(health.locator(".value")).to_have_text("40")
        command(page, "change", "apply", "Vigour", 1)
        expect(health.locator(".value")).to_have_text("60")
        health.get_by_role("button").click()
        expect(health).to_contain_text("multiply 1.5: Vigour (30 s left)")
        command(page, "change", "grant", "Rest")
        expect(item(page, "abilities", "Rest")).to_contain_text("ready")
        command(page, "change", "activate", "Rest")
        expect(item(page, "runs", "Rest")).to_be_visible()
        page.screenshot(path=OUT / "inspector-commands.png")


def the_inspector_sets_a_client_against_the_server(browser: Browser) -> None:
    with inspector(browser, "inspect", scenario("ambush.toml", AMBUSH), "--net", "rtt=200") as (page, _):
        page.locator("#entries button", has_text="corrected for something that it could not foresee").click()
        expect(page.locator("#why")).to_contain_text("Mana 30 -> 50")
        page.emulate_media(color_scheme="dark")
        scrub(page, 1.05)
        mana = item(page, "attributes", "Mana")
        expect(mana.locator(".value")).to_have_text(["50", "30"])
        expect(mana.locator(".differs")).to_have_text("30")
        page.screenshot(path=OUT / "inspector-network.png")
        expect(point(page, page.locator(".row", has_text="Mana").locator("canvas"), 1.08 / 4)).to_contain_text("client: 30")
        button(page, "troll").click()
        expect(item(page, "attributes", "Health").locator(".value")).to_have_text(["100", "100"])
        page.locator("#against").select_option(label="no client")
        expect(item(page, "attributes", "Health").locator(".value")).to_have_text(["100"])


def a_running_server_is_followed_and_the_past_stays_put(browser: Browser) -> None:
    arguments = ["--bind", "127.0.0.1:0", "--bots", "2", "--tick-rate", "20", "--warm-up", "0", "--seconds", "120"]
    with inspector(browser, "serve", *arguments, "--inspect") as (page, _):
        expect(page.locator("#verdict")).to_have_text("Running")
        page.locator("#listed button", has_text="Player").first.click()
        expect(item(page, "attributes", "Health")).to_be_visible()
        page.wait_for_function("() => shown.past?.run.end > 4 && shown.moment.time > 4")
        page.screenshot(path=OUT / "inspector-server.png")
        scrub(page, 1)
        expect(page.locator("#clock")).to_have_text(re.compile(r"1.00 s · tick 20 · [5-9]\.\d s ago"))
        button(page, "Pause").click()
        expect(page.locator("#verdict")).to_have_text("Paused")


def a_recording_is_scrubbed_but_not_changed(browser: Browser) -> None:
    arguments = ["--bots", "2", "--seconds", "5", "--net", "rtt=100", "--record", "match.rec"]
    subprocess.run([PROWESS, "match", *arguments], cwd=OUT, check=True, capture_output=True)
    with inspector(browser, "inspect", "match.rec") as (page, _):
        expect(page.locator("#verdict")).to_have_text("Paused: the recording has ended")
        page.locator("#listed button", has_text="Bot 2").first.click()
        scrub(page, 3)
        expect(item(page, "attributes", "MaxHealth").locator(".value")).to_have_text(["100", "100"])
        command(page, "change", "set", "Health", 1)
        expect(page.locator("#reply")).to_contain_text("Not done: this is a recording")


def names_and_source_stay_text_in_the_inspector_and_its_export(browser: Browser) -> None:
    def check(page: Page) -> None:
        expect(page.locator("#why")).to_contain_text(f"ability {MARKUP} cannot start")
        expect(page.locator("#why .code")).to_contain_text(MARKUP)
        expect(page.locator("#subject-name")).to_have_text(MARKUP)
        expect(item(page, "effects", f"effect {MARKUP}")).to_be_visible()
        expect(page).to_have_title("&lt;hostile&gt;.toml")
        expect(page.locator("img")).to_have_count(0)
        expect(page.locator("script")).to_have_count(2)

    text = HOSTILE.replace("\n\n[scenario]", f'\nabilities."ability {MARKUP}".cooldown = 9\n[scenario]')
    text = text.replace('steps = [', 'steps = [{ do = "commit" }, ')
    with inspector(browser, "inspect", scenario("&lt;hostile&gt;.toml", text), "--at", "1") as (page, _):
        command(page, "break", "ends", f"ability {MARKUP}")
        expect(page.locator("#breakpoints")).to_contain_text(MARKUP)
        command(page, "change", "activate", f"ability {MARKUP}")
        page.locator("#entries button", has_text="cannot start").click()
        check(page)
        url = export(page, "hostile-export.html")
    with opened(browser, url) as page:
        check(page)


OUT.mkdir(parents=True, exist_ok=True)
expect.set_options(timeout=30_000)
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
        a_refusal_of_ten_seconds_ago_is_found_explained_and_exported,
        scrubbing_shows_and_explains_each_moment,
        the_game_is_stepped_stopped_at_breakpoints_and_changed,
        the_inspector_sets_a_client_against_the_server,
        a_running_server_is_followed_and_the_past_stays_put,
        a_recording_is_scrubbed_but_not_changed,
        names_and_source_stay_text_in_the_inspector_and_its_export,
    ]:
        test(chromium)
        print("ok", test.__name__, flush=True)
