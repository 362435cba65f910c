// The console: a sloping shell, a floor, and two bars that clamp the display.
// It stands on z = 0 and faces -y. "Face" coordinates start at the middle of the sloping face.

console_size = [124, 108];
console_front = 30; // height of the front edge
slope = 20;
wall = 2.4;
floor_thickness = 2.4;
corner_radius = 6;
post_diameter = 8;
engraving = 0.6;

button_names = ["OK", "NO", "UNDO", "MENU"];
button_pitch = 27;
button_row = -32;
label_row = -16.5;
display_at = [0, 18];
buzzer_at = [50, -2];
window_margin = 1.5; // round the lit area, for boards whose glass sits a little differently
rim = 1.6;
foam = 0.5;          // foam tape under the clamps, once squeezed
clamp_thickness = 2.4;
clamp_overlap = 2.5; // over the edge of the display's board

face_height = console_front + console_size.y / 2 * tan(slope);
buttons_at = [for (i = [0 : 3]) [(i - 1.5) * button_pitch, button_row]];
posts_at = corners(console_size - 2 * [5.5, 5.5]);
pocket = display_board + 2 * [fit, fit];
clamp_screws = corners([pocket.x + 7, pocket.y / 2]);
rim_height = display_thickness + foam;
window = display_lit + 2 * [window_margin, window_margin];
window_at = display_at + [0, display_lit_rise];

module on_face() up(face_height) rotate([slope, 0, 0]) children();
module behind_face(depth) up(-wall - depth) linear_extrude(depth + nudge) children();

// An outline on the table, raised until it is `gap` below the face.
module raised_to_face(gap, from) intersection() {
    up(from) linear_extrude(2 * face_height) children();
    on_face() up(-gap - 200) block([400, 400, 200]);
}

module button_holes() at(buttons_at) circle(d = button_thread + 2 * fit, $fn = 40);
module sound_holes() translate(buzzer_at) at([[0, 0], each corners([4.5, 4.5])]) circle(d = 2, $fn = 8);
module button_labels() for (i = [0 : 3])
    translate([buttons_at[i].x, label_row])
        text(button_names[i], size = 5, font = font, halign = "center", valign = "center", $fn = 8);

// Makers put the screw holes of a display in different places, so it is held by its edges.
module display_rim() translate(display_at) behind_face(rim_height) difference() {
    union() {
        square(pocket + 2 * [rim, rim], center = true);
        at(clamp_screws) circle(d = 6.6);
    }
    square(pocket, center = true);
    at(clamp_screws) circle(d = m3_pilot);
    translate([0, -pocket.y / 2]) square([18, 3 * rim], center = true); // the folded flex
}

module buzzer_cup() translate(buzzer_at) behind_face(4) difference() {
    circle(d = buzzer_diameter + 2 * fit + 2.4);
    circle(d = buzzer_diameter + 2 * fit);
}

module face_cuts() {
    up(-wall - 1) linear_extrude(wall + 2) { button_holes(); sound_holes(); }
    up(-engraving) linear_extrude(1) button_labels();
    // Bevelled, so that the screen reads from the side.
    translate(window_at) hull() {
        up(-wall - 0.1) block([window.x, window.y, nudge]);
        block([window.x + 2 * wall, window.y + 2 * wall, 0.1]);
    }
    translate(display_at) up(-wall - 1) linear_extrude(2) at(clamp_screws) circle(d = m3_pilot);
    // Room for the solder on the front of the display's header.
    translate(display_at + [0, display_board.y / 2 - 2]) up(-wall - 1) block([12, 3.5, 2]);
}

module console_shell() difference() {
    union() {
        difference() {
            raised_to_face(0, floor_thickness) rounded(console_size, corner_radius);
            raised_to_face(wall, 0) difference() {
                offset(-wall) rounded(console_size, corner_radius);
                at(posts_at) circle(d = post_diameter);
            }
        }
        on_face() { display_rim(); buzzer_cup(); }
    }
    on_face() face_cuts();
    at(posts_at) cylinder(d = m3_pilot, h = 14);
    translate([0, console_size.y / 2]) block([lead_section.x + 1, 3 * wall, floor_thickness + 1.5]);
}

module console_floor() linear_extrude(floor_thickness) difference() {
    rounded(console_size, corner_radius);
    at(posts_at) circle(d = m3_hole);
    // A cable tie through these takes the pull off the solder joints.
    mirrored() translate([lead_section.x / 2 + 1, console_size.y / 2 - 14]) square([2, 4], center = true);
}

module display_clamp() linear_extrude(clamp_thickness) difference() {
    translate([display_board.x / 2 - clamp_overlap, -pocket.y / 4 - 4]) square([10, pocket.y / 2 + 8]);
    at(clamp_screws) circle(d = m3_hole);
}

module display_clamps() on_face() translate(display_at)
    up(-wall - rim_height - clamp_thickness) mirrored() display_clamp();

module console_shell_face_down() rotate([180 - slope, 0, 0]) up(-face_height) console_shell();

// Bought parts, as the room they take.

module display_module() on_face() translate(display_at) up(-wall - display_thickness) {
    color("#222") block([display_board.x, display_board.y, display_thickness - 0.05]);
    color("#bfe6ff") translate([0, display_lit_rise, 1])
        block([display_lit.x, display_lit.y, display_thickness - 1]);
    color("#c9a227") translate([0, display_board.y / 2 - 2, -20]) block([10.2, 2.6, 21]); // plugs
}

module buttons() on_face() for (i = [0 : 3]) translate(buttons_at[i]) {
    color(["#2e9e4f", "#d23c32", "#e8b923", "#3572c6"][i]) {
        up(-button_depth) cylinder(d = button_thread - 0.2, h = button_depth + 5);
        cylinder(d = button_thread + 2, h = 2);
    }
    color("silver") up(-wall - 3) cylinder(d = button_nut, h = 3, $fn = 6);
}

module buzzer() color("#333") on_face() translate(buzzer_at)
    up(-wall - buzzer_height) cylinder(d = buzzer_diameter, h = buzzer_height);
