"""Uses the audit.html of the working directory in headless Chromium."""

import base64
import json
import subprocess
from pathlib import Path

from browser import open_browser
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

PAGE = Path("audit.html").resolve()
ALL = ["serve/session.cpp:6", "serve/session.cpp:14", "train/net.cpp:12"]


def one(selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def every(selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def soon(condition):
    WebDriverWait(browser, 30, poll_frequency=0.05).until(lambda _: condition())


def shown_places():
    return browser.execute_script(
        "return [...document.querySelectorAll('#finding-list header .place')].map((e) => e.textContent)"
    )


def top_of(selector):
    return browser.execute_script("return arguments[0].getBoundingClientRect().top", one(selector))


def load(page, fragment=""):
    browser.get("about:blank")
    browser.get(page.as_uri() + fragment)


def with_findings(count):
    """The same page, with that many copies of its last finding."""
    data = json.loads(Path("audit.json").read_text())
    last = {**data["findings"][-1], "notes": []}
    data["findings"] = [{**last, "line": line} for line in range(1, count + 1)] + data["findings"][:1]
    start = '<script id="audit" type="application/json">'
    head, rest = PAGE.read_text().split(start)
    page = PAGE.with_name("long.html")
    page.write_text(head + start + json.dumps(data).replace("<", "\\u003c") + rest[rest.index("</script>") :])
    return page


def first_screen():
    load(PAGE)
    assert one("h1").text == "1 proved failure. 50% of module accesses are typed or verified"
    assert one(".coverage").text.startswith("2 of 3 files analysed; 1 could not be parsed. This audit is incomplete.")
    assert "serve/session.cpp:6" in one("#failures").text
    assert [action.text for action in every("#actions li > a")] == [
        "Fix 1 proved failure",
        "Bind the model of Decoder::model_",
        "Migrate Net",
    ]
    assert top_of("#actions li:last-child") < browser.execute_script("return innerHeight")


def sections():
    load(PAGE)
    assert "draft.cpp" in one("#gaps .alert").text
    assert "The code uses 1 of 3 members, and may reach 2 more." in one("#models").text
    assert "Every hook is typed, in the code that was analysed." in one("#gpu").text
    assert "1 new finding, 0 fixed" in one("#changes").text
    assert "1970-01-02" in one("#origin").text
    assert one("#finding-list .place a").get_attribute("href") == "https://example.com/serve/session.cpp#L6"


def code_is_text():
    load(PAGE, "#findings?check=<img src=x>&search=<img src=x>")
    assert "check <img src=x>" in one("#filter").text
    assert not every("img")
    load(PAGE)
    assert "</script><img src=x onerror=alert(1)>" in one("#finding-list pre").text
    assert not every("img")
    assert one("#finding-list mark").text == "run_method"


def search():
    for words, places in {
        "FRAME_rate serve": ALL[1:2],
        "fc->bias unsafe": [],
        "fix: fc->bias": ALL[2:],
    }.items():
        load(PAGE)
        one("#search").send_keys(words)
        assert shown_places() == places, (words, shown_places())
    load(PAGE, "#findings?new=1")
    assert shown_places() == ALL[:1]


def address():
    load(PAGE)
    Select(one("#severity")).select_by_value("warning")
    one("#search").send_keys("serve")
    browser.find_element(By.LINK_TEXT, "Classes").click()
    assert browser.current_url.endswith("#classes?search=serve&severity=warning")

    def is_filtered():
        return (shown_places(), one("#search").get_attribute("value")) == (ALL[1:2], "serve")

    browser.refresh()
    assert is_filtered() and 0 < top_of("#classes") < 150
    browser.back()
    soon(lambda: 0 < top_of("#findings") < 150)
    assert is_filtered()
    browser.back()
    soon(lambda: shown_places() == ALL[1:])
    assert one("#search").get_attribute("value") == ""
    browser.back()
    soon(lambda: shown_places() == ALL)
    assert one("#severity").get_attribute("value") == ""

    browser.find_element(By.LINK_TEXT, "train").click()
    soon(lambda: shown_places() == ALL[2:])
    link = browser.current_url
    browser.get("about:blank")
    browser.back()
    assert shown_places() == ALL[2:] and one("#folder").get_attribute("value") == "train"
    load(PAGE, link[link.index("#") :])
    assert shown_places() == ALL[2:] and 0 < top_of("#findings") < 150


def copying():
    load(PAGE)
    copy = browser.find_element(By.XPATH, "//*[@id='classes']//article[header/h3='Decoder']//button")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", copy)
    browser.execute_script("new MutationObserver(() => (window.said ??= []).push(arguments[0].textContent))"
                           ".observe(arguments[0], {childList: true})", copy)
    copy.click()
    assert browser.execute_script("return getSelection().toString()").strip() == "int64_t frame_rate;"
    soon(lambda: browser.execute_script("return window.said") == ["Copied", "Copy"])


def printing():
    load(with_findings(34), "#findings?severity=warning")
    pdf = base64.b64decode(browser.execute_cdp_cmd("Page.printToPDF", {})["data"])
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    listed = text[text.index("34 of 35 findings. Filter: severity warning.") : text.index("Module classes")]
    assert [word for word in listed.split() if ".cpp:" in word] == [f"train/net.cpp:{n}" for n in range(1, 35)]
    assert "warm_up" in text
    soon(lambda: len(shown_places()) == 10)


def long_list():
    load(with_findings(10_000))
    assert one("#matches").text == "10,001 of 10,001 findings"
    assert len(shown_places()) == 10
    one("#finding-list .more").click()
    assert len(shown_places()) == 110
    assert browser.switch_to.active_element == every("#finding-list article")[10]
    one("#search").send_keys("net.cpp:9999")
    assert shown_places() == ["train/net.cpp:9999"]


# Each word of the page that lies on two lines. A line may break after a hyphen or at a <wbr>.
BROKEN_WORDS = """
const broken = [], texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
for (let node; (node = texts.nextNode()); )
  for (const word of node.data.matchAll(/\\w+/g)) {
    const range = new Range();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
  }
return broken;
"""


def narrow_screen():
    browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": False}
    )
    load(PAGE)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 390
    assert all(link.rect["x"] + link.rect["width"] <= 390 for link in every("nav a"))
    broken = browser.execute_script(BROKEN_WORDS)
    assert not broken, broken
    cells = every("#models .table-row")[0].find_elements(By.XPATH, "*")
    assert len({cell.rect["x"] for cell in cells}) == 1 and len({cell.rect["y"] for cell in cells}) == 3


with open_browser() as browser:
    for use in (first_screen, sections, code_is_text, search, address, copying, printing, long_list, narrow_screen):
        use()
        # A script error or a request for another file would be logged.
        assert browser.get_log("browser") == [], use
