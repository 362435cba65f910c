"""A table that is played on in the browser, and that Umpi sees only through a camera."""
