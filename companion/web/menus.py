"""The lines that the page adds to Umpi's menus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from companion.ui.controls.controller import App, Controller, Item, PageMenus
from companion.ui.controls.dialogs import Question
from companion.ui.controls.menu import Menu
from companion.ui.screens import pairing
from companion.web.code_screens import joining_screen, link_screen, pairing_screen
from companion.web.guest_links import LINK_LIFE_MINUTES
from companion.web.phones import Phones
from companion.web.site import Site
from companion.web.wifi import HOME, OWN, WifiKeeper
from firmware import hotspot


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
    wifi: WifiKeeper | None = None  # None where the box has no Wi-Fi of its own

    def options(self, app: App) -> list[Item]:
        phones = self.phones
        pair = partial(self._show_code, app, partial(pairing_screen, app, phones))

        def forget() -> None:
            phones.forget_all()
            app.disk.run(lambda _: phones.save())

        question = Question(app, partial(pairing.forget_view, phones.count), forget)
        forgetting = [Item(app.say("Forget the phones"), partial(app.screens.open, question))]
        wifi = [Item("Wi-Fi", partial(self._choose_wifi, app, self.wifi))] if self.wifi else []
        return [Item(app.say("Pair a phone"), pair), *(forgetting if phones.count else []), *wifi]

    def _choose_wifi(self, app: App, wifi: WifiKeeper) -> None:
        def choose(network: str) -> None:
            app.change_settings({"wifi": network})
            if network == OWN:
                app.screens.open(joining_screen(app, wifi.hotspot, lambda: None))

        labels = {HOME: app.say("The home network"), OWN: app.say("Umpi's own")}
        items = [Item(label, partial(choose, network)) for network, label in labels.items()]
        app.screens.open(
            Menu(app, lambda: "Wi-Fi", lambda: items, [*labels].index(app.settings.wifi))
        )

    def table_screen(self, app: App) -> list[Item]:
        def screen(address: str) -> Controller:
            return link_screen(app, self.site.screen_code(app), address)

        return [Item(app.say("Show on a screen"), partial(self._show_code, app, screen))]

    def _show_code(self, app: App, screen: Callable[[str], Controller]) -> None:
        """On Umpi's own Wi-Fi, the code that joins it comes first."""

        def show(address: str) -> None:
            app.screens.open(screen(f"{address}:{self.port}"))

        if self.wifi and app.settings.wifi == OWN:
            joining = joining_screen(app, self.wifi.hotspot, partial(show, hotspot.ADDRESS))
            app.screens.open(
                Question(app, pairing.no_own_wifi_view) if self.wifi.trouble else joining
            )
        elif address := self.own_address():
            show(address)
        else:
            app.screens.open(Question(app, partial(pairing.no_network_view, bool(self.wifi))))

    def pictures(self, app: App) -> Item | None:
        """None where there is no network, or nothing has been pictured."""
        game_id = app.history.id

        def screen(address: str) -> Controller:
            qr = pairing.qr_code(address, self.site.links.make(game_id))
            question = Question(app, partial(pairing.pictures_view, qr, LINK_LIFE_MINUTES))
            question.outlasts_a_rest = False  # the next group must not get this one's pictures
            return question

        if (app.evidence or self.site.recaps.has_pictures(game_id)) and self.own_address():
            return Item(app.say("Your pictures"), partial(self._show_code, app, screen))
        return None
