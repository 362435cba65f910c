"""Starts an installed `umpi demo`, and fetches its page and all that the page links to."""

import re
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

fetch = build_opener(ProxyHandler({})).open
command = [sys.argv[1], "demo", "--port", "0", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
    try:
        address = next(
            found[0] for line in demo.stdout if (found := re.search(r"http://\S+", line))
        )
        page = fetch(address, timeout=60).read().decode()
        links = re.findall(r'(?:src|href)="([^"#:]+\.(?:js|css))"', page)
        assert links, "the page links to no script"
        for link in links:
            fetch(urljoin(address, link), timeout=60).read()
    finally:
        demo.terminate()
sys.exit(demo.returncode)
