// What a builder chooses, and the sizes of bought parts, in millimetres, grams and degrees.
// ../models.md says where each size came from and which are unverified.

display = "2.42"; // ["2.42", "1.3", "0.96"]
camera = "v3";    // ["v1", "v2", "v3", "v3 Wide", "HQ"]
pi = "zero";      // ["zero", "full"]

// Name, board, glass face to board back, lit area, the lit area's centre above the board's.
displays = [
    ["2.42", [70.1, 48.0], 5.3, [55.01, 27.49], 3.2],
    ["1.3", [35.4, 33.5], 2.7, [29.42, 14.70], 2.05],
    ["0.96", [27.9, 28.0], 2.7, [21.74, 10.86], 1.8]
];

// Name, field of view, lens height, board back to lens front, mass (the HQ's with its lens).
cameras = [
    ["v1", [53.5, 41.4], 660, 9, 3],
    ["v2", [62.2, 48.8], 550, 9, 3],
    ["v3", [66, 41], 660, 11.5, 4],
    ["v3 Wide", [102, 67], 370, 12.4, 4],
    ["HQ", [55, 42.6], 630, 50, 85]
];

// Name, board, hole spacing, mass, camera socket from the end that faces the camera.
// "full" is a Pi 3, 4 or 5, weighed with a cooler.
pis = [
    ["zero", [30, 65], [23, 58], 15, 0],
    ["full", [56, 85], [49, 58], 75, 55]
];

function row(table, name) =
    let (found = [for (entry = table) if (entry[0] == name) entry])
    assert(len(found) == 1, str(name, " is not one of ", [for (entry = table) entry[0]]))
    found[0];

display_board = row(displays, display)[1];
display_thickness = row(displays, display)[2];
display_lit = row(displays, display)[3];
display_lit_rise = row(displays, display)[4];

field_of_view = row(cameras, camera)[1];
lens_height = row(cameras, camera)[2];
camera_depth = row(cameras, camera)[3];
camera_mass = row(cameras, camera)[4];

// Camera boards are measured from the lens axis, with the ribbon leaving towards +y.
is_hq = camera == "HQ";
camera_board = is_hq ? [38, 38] : [25, 24];
camera_ribbon_edge = is_hq ? 19 : 9.5;
camera_hole = is_hq ? 2.8 : 2.3;
camera_holes = is_hq ? [for (x = [-15, 15], y = [-15, 15]) [x, y]]
                     : [for (x = [-10.5, 10.5], y = [0, -12.5]) [x, y]];

pi_board = row(pis, pi)[1];
pi_hole_spacing = row(pis, pi)[2];
pi_mass = row(pis, pi)[3];
pi_socket = row(pis, pi)[4];
pi_hole_inset = 3.5;

button_thread = 16;
button_nut = 22;   // across its corners
button_depth = 24; // behind the panel, lugs included
buzzer_diameter = 12.2;
buzzer_height = 6.5;
lead_section = [12.7, 1]; // ten wires at 1.27
ribbon_length = 300;
ribbon_width = 16;

beam = 20; // 2020 aluminium extrusion
beam_grams_per_mm = 0.48;
plywood_grams_per_mm3 = 0.0006;

play_area = [600, 450];
headroom = 300; // kept free above the play area, for hands

// Printing.
fit = 0.25; // the gap on each side of a bought part
m5_hole = 5.4;
m3_hole = 3.4;
m3_pilot = 2.6; // the screw cuts its own thread
m2_5_pilot = 2.2;
font = "DejaVu Sans:style=Bold";
nudge = 0.01; // keeps a cut from ending exactly on a face
$fn = 24;
