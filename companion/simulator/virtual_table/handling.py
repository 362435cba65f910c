"""Moves sheets about, and on and off the table. Each function gives all the sheets, changed."""

from collections.abc import Collection
from dataclasses import replace
from random import Random

from companion.simulator.scenes.geometry import Pose
from companion.simulator.virtual_table import box, spots
from companion.simulator.virtual_table.contents import EditError, Sheets, TableSheet, Whereabouts

MAX_OLD_SHEETS = 28  # a whole game's earlier turns, at the largest table


def find(sheets: Sheets, sheet_id: int) -> TableSheet:
    for sheet in sheets:
        if sheet.id == sheet_id:
            return sheet
    raise EditError(f"There is no sheet with the id {sheet_id}.")


def updated(sheets: Sheets, *changed: TableSheet) -> Sheets:
    """Each takes the place in the pile of the sheet with its id."""
    by_id = {sheet.id: sheet for sheet in changed}
    return tuple(by_id.get(sheet.id, sheet) for sheet in sheets)


def move(sheets: Sheets, sheet_id: int, pose: Pose) -> Sheets:
    """It lands on top. Let go beyond the camera's view, it is lifted."""
    sheet = find(sheets, sheet_id)
    if not (sheet.is_on_table and box.CAMERA.sees([pose.point])):
        return lift(sheets, [sheet_id])
    return (*(other for other in sheets if other is not sheet), replace(sheet, pose=pose))


def lift(sheets: Sheets, ids: Collection[int]) -> Sheets:
    chosen = [find(sheets, sheet_id) for sheet_id in ids]
    if not all(sheet.is_on_table for sheet in chosen):
        raise EditError("That sheet is not on the table. Put it back first.")
    return updated(sheets, *(_taken_off(sheet, sheets, Whereabouts.LIFTED) for sheet in chosen))


def put_back(sheets: Sheets, ids: Collection[int], rng: Random) -> Sheets:
    """Each returns to where it lay or, if another sheet has come there, to the nearest room."""
    chosen = [find(sheets, sheet_id) for sheet_id in ids]
    if any(sheet.is_on_table for sheet in chosen):
        raise EditError("That sheet has not left the table.")
    displaced = []
    for sheet in sorted(chosen, key=lambda sheet: -sheet.id):  # the newest has the first claim
        if _is_displaced(sheet, sheets):
            displaced.append(sheet)
        else:
            sheets = updated(sheets, _laid(sheet, sheet.pose))
    for sheet in displaced:
        sheets = updated(sheets, _laid(sheet, _nearest_room(sheet, sheets, rng)))
    return sheets


def renew(sheets: Sheets, sheet: TableSheet, new_id: int, rng: Random) -> Sheets:
    """A blank takes its place. Its drawing is cleared away, and can be put back."""
    is_displaced = not sheet.is_on_table and _is_displaced(sheet, sheets)
    pose = _nearest_room(sheet, sheets, rng) if is_displaced else sheet.pose
    blank = replace(_laid(sheet, pose), id=new_id, impressions=(), by_others=False)
    cleared = replace(_taken_off(sheet, sheets, Whereabouts.CLEARED), is_old=True)
    return _without_surplus((*updated(sheets, cleared), blank))


def begin_turn(earlier: Sheets, new: Sheets, leaves_old: bool, rng: Random) -> Sheets:
    """Old sheets that are left stay where they lie, unless the new ones then have no room."""
    if not leaves_old:
        earlier = tuple(_taken_off(sheet, earlier, Whereabouts.CLEARED) for sheet in earlier)
    old = tuple(replace(sheet, is_old=True) for sheet in earlier if sheet.impressions)
    left, dealt = _on_table(old), sorted(_on_table(new), key=lambda sheet: sheet.seat)
    if any(spots.overlaps(sheet, left) for sheet in dealt):
        free = spots.free_spots(len(dealt), left)
        if free is None:
            old, free = _tidied(old, len(dealt), rng), spots.full_grid()[-len(dealt) :]
        poses = [spots.askew(spot, rng) for spot in free]
        new = updated(new, *map(_laid, dealt, poses))
    return _without_surplus((*old, *new))


def _tidied(old: Sheets, spots_needed: int, rng: Random) -> Sheets:
    """The newest fill the grid's first spots, and those that find none are cleared away."""
    poses = [spots.askew(spot, rng) for spot in spots.full_grid()[:-spots_needed]]
    left = sorted(_on_table(old), key=lambda sheet: (-sheet.turn, sheet.seat))
    cleared = (replace(sheet, whereabouts=Whereabouts.CLEARED) for sheet in left[len(poses) :])
    return updated(old, *map(_laid, left, poses), *cleared)


def _without_surplus(sheets: Sheets) -> Sheets:
    """Old blanks go. Past the limit, so do the oldest drawings, the cleared ones first."""
    drawings = [sheet for sheet in sheets if sheet.is_old and sheet.impressions]
    drawings.sort(key=lambda sheet: (sheet.whereabouts is not Whereabouts.CLEARED, sheet.id))
    kept = {sheet.id for sheet in drawings[-MAX_OLD_SHEETS:]}
    return tuple(sheet for sheet in sheets if not sheet.is_old or sheet.id in kept)


def _on_table(sheets: Sheets) -> list[TableSheet]:
    return [sheet for sheet in sheets if sheet.is_on_table]


def _taken_off(sheet: TableSheet, sheets: Sheets, whereabouts: Whereabouts) -> TableSheet:
    met = frozenset(other.id for other in _on_table(sheets) if spots.overlaps(sheet, [other]))
    return replace(sheet, whereabouts=whereabouts, overlapped=met)


def _laid(sheet: TableSheet, pose: Pose) -> TableSheet:
    return replace(sheet, pose=pose, whereabouts=Whereabouts.ON_TABLE, overlapped=frozenset())


def _is_displaced(sheet: TableSheet, sheets: Sheets) -> bool:
    """Sheets that overlapped before may do so again, so that a pile comes back as a pile."""
    return spots.overlaps(sheet, (s for s in _on_table(sheets) if s.id not in sheet.overlapped))


def _nearest_room(sheet: TableSheet, sheets: Sheets, rng: Random) -> Pose:
    spot = spots.nearest_free_spot(sheet.pose.point, _on_table(sheets))
    if spot is None:
        raise EditError("There is no room on the table. Move or lift a sheet first.", "no-room")
    return spots.askew(spot, rng)
