// The guide's pictures. The Makefile picks one with `view`.

include <umpi.scad>
show = "nothing";
view = "overview";

// The point looked at, the angles, and the distance.
aim = row([
    ["overview", [0, 110, 265], [68, 0, 52], 2650],
    ["console", [0, 0, 28], [48, 0, 22], 420],
    ["console-inside", [0, 6, 25], [188, 0, 180], 400],
    ["head", [0, 170, 690], [68, 0, 78], 800],
    ["base", [0, 380, 45], [62, 0, 20], 850]
], view);
$vpt = aim[1];
$vpr = aim[2];
$vpd = aim[3];

// Words that face the reader, joined by a line to `point`. `shift` is across and up the picture.
module callout(words, point, shift) color("#111") translate(point) rotate($vpr) up($vpd / 3) {
    size = $vpd / 150;
    hull() { circle(size / 14); translate(shift) circle(size / 14); }
    circle(size / 4);
    translate(shift + [sign(shift.x) * size / 2, 0])
        text(words, size = size, font = "DejaVu Sans", valign = "center", halign = shift.x < 0 ? "right" : "left");
}

module strip(width, path) for (i = [1 : len(path) - 1])
    hull() at([path[i - 1], path[i]]) cube([width, 1, 1], center = true);

module ribbon() color("#e9e2c8") strip(ribbon_width, [
    [0, camera_ribbon_edge, boom_top - 3], [0, ribbon_slot_y, boom_top - 3],
    [0, ribbon_slot_y, boom_top + 12], [0, pi_front, boom_top + 12]]);

module lead() color("#7b52ab") {
    behind = mast_y + beam / 2 + 1;
    strip(lead_section.x, [
        [12, tray_y, boom_top + 22], [22, mast_y - 20, boom_top + 5], [22, behind, boom_top - 10],
        [0, behind, boom_top - 90], [0, behind, 90], [0, 490, 25], [0, 500, 1], [280, 500, 1], [280, 400, 3]]);
}

module overview() {
    whole_stand(); ribbon(); lead();
    beside_base() whole_console();
    seen = [for (angle = field_of_view) 2 * lens_height * tan(angle / 2)];
    color("#dcebf7") up(-2) block([seen.x, seen.y, 1]);
    color("#a9cdea") up(-1) block([play_area.x, play_area.y, 1]);
    color("#5b9bd0") for (corner = corners(seen)) hull() at([corner, [0, 0, lens_height]]) cube(1.5);
    callout(str("Lens, ", lens_height / 10, " cm up"), [0, 0, lens_height], [-90, 30]);
    callout("Pi", [0, tray_y, boom_top + 12], [-50, 70]);
    callout("Mast", [0, mast_y, 430], [90, 0]);
    callout("Weighted base", [110, 400, 40], [90, 150]);
    callout("Console", [280, 350, 45], [70, -120]);
    callout("Play area, 60 × 45 cm", [100, -120, 0], [200, -130]);
    callout("Area seen", [-380, -150, 0], [-30, 150]);
}

module console_inside() {
    color(plastic) render() console_shell();
    buttons(); buzzer(); display_module();
    color("#4a90d9") display_clamps();
    function face(point, depth) = [
        point.x,
        point.y * cos(slope) + depth * sin(slope),
        face_height + point.y * sin(slope) - depth * cos(slope)];
    callout("Clamp", face(display_at - [38, 0], 11), [38, 10]);
    callout("Display", face(display_at + [15, 5], 8), [-58, 14]);
    callout("Buzzer", face(buzzer_at, 9), [-25, 0]);
    callout("OK", face(buttons_at[0], button_depth), [35, 0]);
    callout("MENU", face(buttons_at[3], button_depth), [-33, 0]);
    callout("The lead leaves here", [0, console_size.y / 2, 3], [12, 14]);
}

module head() {
    whole_stand(); ribbon();
    callout("Camera plate", [0, -10, boom_top + plate], [15, 75]);
    callout("Camera, under it", [0, 0, lens_height], [15, -40]);
    callout("Ribbon", [0, 110, boom_top + 12], [12, 55]);
    callout("Pi on its tray", [0, tray_y, boom_top + 12], [12, 65]);
    callout("Boom", [10, 130, boom_top - 10], [15, -45]);
    callout("Two gussets", [15, mast_y - 20, boom_top - 35], [-40, -55]);
}

module base_view() {
    whole_stand();
    callout("Foot", [0, mast_y - 16, base_top + 35], [-55, 85]);
    callout("1.25 kg, twice", [140, 410, base_top + 18], [15, 85]);
    callout("This edge faces the play area", [0, base_front, 10], [15, -70]);
}

if (view == "overview") overview();
if (view == "console") whole_console();
if (view == "console-inside") console_inside();
if (view == "head") head();
if (view == "base") base_view();
