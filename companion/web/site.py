"""The parts of the page that the loop is built with, before there is a loop to serve."""

from concurrent.futures import ThreadPoolExecutor

from companion.app.loop import Output
from companion.storage.paths import Paths
from companion.ui.controls.controller import App
from companion.web.guest_links import GuestLinks
from companion.web.phones import Phones
from companion.web.recaps import RecapRecorder, Recaps
from companion.web.screen_link import ScreenLink
from companion.web.snapshots import Snapshots


class Site:
    def __init__(self, paths: Paths, phones: Phones | None) -> None:
        """With no `phones` nobody pairs, so serve it on loopback only."""
        self.paths = paths
        self.phones = phones
        self.links = GuestLinks()
        self.screen = ScreenLink(paths.screen)
        self.recaps = Recaps(paths.recaps)
        self.snapshots = Snapshots()
        # One thread for all the page's pictures, so that a small Pi never holds several at once.
        self.picture_thread = ThreadPoolExecutor(1, "pictures")
        recorder = RecapRecorder(self.recaps, self.picture_thread.submit)
        self.outputs: tuple[Output, ...] = (self.snapshots.take, recorder.see)

    def screen_code(self, app: App) -> str:
        """Of the table screen's link, for the group at the table. On the loop's thread."""
        code = self.screen.code_for(app.house.group)
        app.disk.run(lambda _: self.screen.save())
        return code
