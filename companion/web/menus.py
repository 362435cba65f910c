"""The lines that the page adds to Umpi's menus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from companion.ui.controls.controller import App, Controller, Item, PageMenus
from companion.ui.controls.dialogs import Question
from companion.ui.screens import pairing
from companion.web.code_screens import link_screen, pairing_screen
from companion.web.guest_links import LINK_LIFE_MINUTES
from companion.web.phones import Phones
from companion.web.site import Site


class MenusWithoutPage(PageMenus):
    """The page is turned on, but could not be served."""

    def options(self, app: App) -> list[Item]:
        say_why = partial(app.screens.open, Question(app, pairing.no_page_view))
        return [Item(app.say("Pair a phone"), say_why)]


@dataclass(frozen=True)
class PhoneMenus(PageMenus):
    site: Site
    phones: Phones
    own_address: Callable[[], str | None]
    port: int

    def options(self, app: App) -> list[Item]:
        phones = self.phones
        pair = partial(self._show_code, app, partial(pairing_screen, app, phones))

        def forget() -> None:
            phones.forget_all()
            app.disk.run(lambda _: phones.save())

        question = Question(app, partial(pairing.forget_view, phones.count), forget)
        forgetting = [Item(app.say("Forget the phones"), partial(app.screens.open, question))]
        return [Item(app.say("Pair a phone"), pair), *(forgetting if phones.count else [])]

    def table_screen(self, app: App) -> list[Item]:
        def screen(address: str) -> Controller:
            return link_screen(app, self.site.screen_code(app), address)

        return [Item(app.say("Show on a screen"), partial(self._show_code, app, screen))]

    def _show_code(self, app: App, screen: Callable[[str], Controller]) -> None:
        if address := self.own_address():
            app.screens.open(screen(f"{address}:{self.port}"))
        else:
            app.screens.open(Question(app, pairing.no_network_view))

    def pictures(self, app: App) -> Item | None:
        """None where there is no network, or nothing has been pictured."""
        game_id = app.history.id
        has_pictures = app.evidence or self.site.recaps.has_pictures(game_id)
        address = self.own_address() if has_pictures else None

        def show() -> None:
            qr = pairing.qr_code(f"{address}:{self.port}", self.site.links.make(game_id))
            question = Question(app, partial(pairing.pictures_view, qr, LINK_LIFE_MINUTES))
            question.outlasts_a_rest = False  # the next group must not get this one's pictures
            app.screens.open(question)

        return Item(app.say("Your pictures"), show) if address else None
