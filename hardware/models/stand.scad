// The stand: a weighted base, a mast, and a boom that carries the Pi and the camera.
// The table is z = 0, the lens is above the origin, and the mast is towards +y.

mast_length = 700;
boom_length = 300;
boom_tip = 40;        // from the lens axis: room for the ribbon to come up
base_size = [360, 200, 18];
base_front = 280;     // from the lens axis: outside every module's picture
rubber_feet = 3;
rubber_feet_inset = 10;
weight_mass = 1250;   // each of two dumbbell plates
weight_size = [130, 18];
plate = 5;            // under an M5 x 10 screw, this leaves the right length for a T-nut
standoff = 5;
tray_y = 200;
foot_flange = 80;
foot_height = 60;
gusset_leg = 70;

mast_y = boom_tip + boom_length + beam / 2;
base_y = base_front + base_size.y / 2;
base_top = rubber_feet + base_size.z;
boom_top = lens_height + camera_depth + standoff;
weights_at = [for (x = [-110, 110]) [x, base_y + 20]];
tray_size = [60, 88];
ribbon_slot_y = 28;
pi_front = tray_y - pi_hole_spacing.y / 2 - pi_hole_inset;
// Along the boom, plus 60 for the climb through the plate, the bends and both sockets.
ribbon_needed = pi_front + pi_socket - camera_ribbon_edge + 60;

assert(boom_top <= base_top + mast_length, "The mast is too short for this lens height");
assert(ribbon_needed <= ribbon_length, "The ribbon does not reach: move the tray to the camera");

// Printed parts, as they lie on the bed.

module foot() {
    socket = beam + 2 * fit;
    difference() {
        union() {
            linear_extrude(plate) difference() {
                rounded([foot_flange, foot_flange], 6);
                at(corners([60, 60])) circle(d = 4.5);
            }
            block([socket + 2 * plate, socket + 2 * plate, foot_height]);
            // Ribs sit at the socket's edges, which leaves its faces free for the screws.
            for (turn = [0 : 90 : 270]) rotate(turn) mirrored()
                translate([socket / 2 + 0.5, 0]) rotate([90, 0, 90]) linear_extrude(plate - 1)
                    polygon([[0, 1], [foot_flange / 2 - 1, 1], [foot_flange / 2 - 1, plate],
                             [socket / 2, foot_height - 5], [0, foot_height - 5]]);
        }
        up(-1) block([socket, socket, foot_height + 2]);
        for (z = [20, 48], turn = [0, 90]) up(z) rotate([90, 0, turn]) cylinder(d = m5_hole, h = beam);
    }
}

// x runs along the boom from the mast's axis, y down the mast from the boom's axis.
module gusset() linear_extrude(plate) difference() {
    hull() at([[0, 0], [gusset_leg, 0], [0, gusset_leg]]) circle(d = beam);
    at([[0, 0], [0, gusset_leg], [25, 0], [gusset_leg, 0]]) circle(d = m5_hole);
}

module camera_plate_outline() difference() {
    hull() {
        translate([0, 6]) rounded([44, 56], 4);
        translate([0, boom_tip + 35]) circle(d = beam);
    }
    at(camera_holes) circle(d = camera_hole);
    translate([0, ribbon_slot_y]) rounded([ribbon_width + 4, 4], 1.5);
    at([[0, boom_tip + 12], [0, boom_tip + 35]]) circle(d = m5_hole);
}

module standoffs(points, hole) linear_extrude(plate + standoff) at(points) difference() {
    circle(d = hole + 2.6);
    circle(d = hole);
}

module camera_plate() {
    linear_extrude(plate) camera_plate_outline();
    standoffs(camera_holes, camera_hole);
}

module pi_tray() {
    linear_extrude(plate) difference() {
        rounded(tray_size, 4);
        at(corners(pi_hole_spacing)) circle(d = m2_5_pilot);
        at([[0, -15], [0, 15]]) circle(d = m5_hole);
        at(corners([40, tray_size.y - 10])) square([5, 2.5], center = true); // for cable ties
    }
    standoffs(corners(pi_hole_spacing), m2_5_pilot);
}

// Every part in its place.

module placed_foot() translate([0, mast_y, base_top]) foot();
module placed_gussets() mirrored() translate([beam / 2, mast_y, boom_top - beam / 2])
    multmatrix([[0, 0, 1], [-1, 0, 0], [0, -1, 0]]) gusset();
module placed_camera_plate() up(boom_top + plate) rotate([0, 180, 0]) camera_plate();
module placed_pi_tray() translate([0, tray_y, boom_top]) pi_tray();
module beside_base() translate([base_size.x / 2 + 100, base_front + 70]) children();

module base() color("burlywood") translate([0, base_y, rubber_feet]) block(base_size);
module weights() color("#555") up(base_top) at(weights_at) linear_extrude(weight_size[1])
    difference() { circle(d = weight_size[0], $fn = 48); circle(d = 30); }
module mast() color("silver") translate([0, mast_y, base_top]) block([beam, beam, mast_length]);
module boom() color("silver") translate([-beam / 2, boom_tip, boom_top - beam])
    cube([beam, boom_length, beam]);

module camera_module() up(lens_height) {
    color("#222") cylinder(d = is_hq ? 36 : 11, h = camera_depth - 0.5);
    up(camera_depth - 1) {
        color("#1d7a46") translate([-camera_board.x / 2, camera_ribbon_edge - camera_board.y])
            cube([camera_board.x, camera_board.y, 1]);
        color("ivory") translate([0, camera_ribbon_edge - 3, 0.5]) block([21, 5.5, 3.3]); // socket
    }
}

module pi_module() translate([0, pi_front, boom_top + plate + standoff]) {
    color("#1d7a46") translate([-pi_board.x / 2, 0]) cube([pi_board.x, pi_board.y, 1.5]);
    // A Zero has its camera socket at the far end from its card, so it lies the other way round.
    header_x = (pi == "zero" ? 1 : -1) * pi_hole_spacing.x / 2;
    color("#222") translate([header_x, 32.5, 1]) block([5, 51, 9]);
    if (pi == "full") color("silver") translate([0, 77, 1]) block([52, 20, 16]);
}

// What the camera sees when it is aimed `error` degrees wrong, in any direction.
module picture(error = 0) {
    half = [for (angle = field_of_view) lens_height * tan(angle / 2 + error)];
    up(nudge) linear_extrude(lens_height - 2 * nudge, scale = 0) square(2 * half, center = true);
}

module room_for_hands() block([play_area.x, play_area.y, headroom]);

// Name, grams, y and z of the centre. Printed parts and their screws are estimates.
loads = [
    ["Base", base_size.x * base_size.y * base_size.z * plywood_grams_per_mm3, base_y, base_top - base_size.z / 2],
    ["Weights", 2 * weight_mass, weights_at[0].y, base_top + weight_size[1] / 2],
    ["Foot", 80, mast_y, base_top + 15],
    ["Mast", mast_length * beam_grams_per_mm, mast_y, base_top + mast_length / 2],
    ["Cables on the mast", 60, mast_y, boom_top / 2],
    ["Gussets", 75, mast_y - 25, boom_top - 35],
    ["Boom", boom_length * beam_grams_per_mm, boom_tip + boom_length / 2, boom_top - beam / 2],
    ["Pi, tray and plugs", pi_mass + 60, tray_y, boom_top + 10],
    ["Camera and plate", camera_mass + 30, 0, boom_top]
];

// The rectangle that the rubber feet span: front, back and half its width.
support = [base_front + rubber_feet_inset, base_front + base_size.y - rubber_feet_inset,
           base_size.x / 2 - rubber_feet_inset];
