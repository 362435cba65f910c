"""What the page can ask for. `docs/page.md` lists the few routes that are public."""
