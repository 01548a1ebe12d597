"""Uses the audit.html of the working directory in headless Chromium."""

import json
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium")
for flag in (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1200,900",
):
    options.add_argument(flag)
if os.geteuid() == 0:
    options.add_argument("--no-sandbox")
options.set_capability("goog:loggingPrefs", {"browser": "ALL"})


def one(selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def every(selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def shown_places():
    return [element.text for element in every("#finding-list header .place")]


def use_small_audit(page, data):
    browser.get(page.as_uri())
    counts = data["accesses"]
    share = 100 * (counts["typed"] + counts["verified"]) // sum(counts.values())
    assert one("h1").text.startswith(f"{share}% of module accesses")
    assert "incomplete" in one("#overview .alert").text
    assert "draft.cpp" in one("#gaps .alert").text

    # The user's code is text.
    assert "</script><img src=x onerror=alert(1)>" in one("#finding-list pre").text
    assert not every("img")
    assert one("#finding-list mark").text == "run_method"

    assert shown_places() == ["serve/session.cpp:6", "serve/session.cpp:14", "train/net.cpp:12"]
    Select(one("#severity")).select_by_value("error")
    assert shown_places() == ["serve/session.cpp:6"]
    browser.find_element(By.LINK_TEXT, "train").click()
    assert shown_places() == ["train/net.cpp:12"]
    Select(one("#folder")).select_by_value("")
    one("#search").send_keys("FRAME_rate serve")
    assert shown_places() == ["serve/session.cpp:14"]
    one("#fixable").click()
    assert one("#matches").text == "0 of 3 findings"

    copy = browser.find_element(By.XPATH, "//*[@id='classes']//header[h3='Decoder']/button")
    copy.click()
    assert copy.text == "Copied"
    assert browser.execute_script("return getSelection().toString()").strip() == "int64_t frame_rate;"
    assert "serve/session.cpp:5" in one("#models").text
    assert "Every hook is typed." in one("#gpu").text


def use_long_audit(page, data):
    """The same page with 10,000 findings draws few, and still searches all."""
    data["findings"] = [{**data["findings"][-1], "line": line} for line in range(1, 10_001)]
    start = '<script id="audit" type="application/json">'
    head, rest = page.read_text().split(start)
    page = page.with_name("long.html")
    page.write_text(head + start + json.dumps(data).replace("<", "\\u003c") + rest[rest.index("</script>") :])
    browser.get(page.as_uri())
    assert one("#matches").text == "10,000 of 10,000 findings"
    assert len(every("#finding-list article")) == 10
    one("#finding-list .more").click()
    assert len(every("#finding-list article")) == 110
    one("#search").send_keys("net.cpp:9999")
    assert shown_places() == ["train/net.cpp:9999"]


with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as browser:
    for use in (use_small_audit, use_long_audit):
        use(Path("audit.html").resolve(), json.loads(Path("audit.json").read_text()))
        # A script error or a request for another file would be logged.
        assert browser.get_log("browser") == []
