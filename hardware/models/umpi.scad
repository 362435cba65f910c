// Open this file in OpenSCAD. `show` picks a part to print, a template or a body in its place.

include <dimensions.scad>
include <shapes.scad>
include <console.scad>
include <stand.scad>

show = "everything";
aiming_error = 1.5; // degrees that the camera may be off before the stand enters the picture

module outlined() difference() { offset(0.15) children(); offset(-0.15) children(); }
module centre_marks(points) at(points) { square([3, 0.2], center = true); square([0.2, 3], center = true); }

// Printed at full size, this marks out a box lid and a plywood camera plate.
module template() {
    outlined() difference() {
        rounded(console_size, corner_radius);
        button_holes();
        sound_holes();
        translate(window_at) square(window, center = true);
    }
    centre_marks(buttons_at);
    button_labels();
    translate([95, -28]) {
        outlined() camera_plate_outline();
        centre_marks([each camera_holes, [0, boom_tip + 12], [0, boom_tip + 35]]);
    }
    translate([-62, -66]) {
        square([100, 0.6]);
        translate([0, 2]) text("100 mm", size = 5, font = font, $fn = 6);
    }
}

module part(name) {
    if (name == "console-shell") console_shell_face_down();
    else if (name == "console-floor") console_floor();
    else if (name == "display-clamp") display_clamp();
    else if (name == "foot") foot();
    else if (name == "gusset") gusset();
    else if (name == "camera-plate") camera_plate();
    else if (name == "pi-tray") pi_tray();
    else if (name == "template") template();

    else if (name == "shell") console_shell();
    else if (name == "clamps") display_clamps();
    else if (name == "display") display_module();
    else if (name == "buttons") buttons();
    else if (name == "buzzer") buzzer();

    else if (name == "base") base();
    else if (name == "weights") weights();
    else if (name == "placed-foot") placed_foot();
    else if (name == "mast") mast();
    else if (name == "placed-gussets") placed_gussets();
    else if (name == "boom") boom();
    else if (name == "placed-pi-tray") placed_pi_tray();
    else if (name == "pi") pi_module();
    else if (name == "placed-camera-plate") placed_camera_plate();
    else if (name == "camera") camera_module();
    else if (name == "console") beside_base() block([console_size.x, console_size.y, 2 * face_height]);
    else if (name == "free-space") { picture(aiming_error); room_for_hands(); }

    else if (name == "balance") echo([loads, support, boom_top]);
    else assert(false, str("There is no part called ", name));
}

plastic = "#f08a3c";

module whole_console() {
    color(plastic) { render() console_shell(); console_floor(); }
    color("#222") on_face() up(-engraving) linear_extrude(0.2) button_labels();
    display_module();
    buttons();
    buzzer();
}

module whole_stand() {
    base(); weights(); mast(); boom(); pi_module(); camera_module();
    color(plastic) { render() placed_foot(); placed_gussets(); placed_pi_tray(); placed_camera_plate(); }
}

if (show == "everything") { whole_stand(); beside_base() whole_console(); }
else if (show != "nothing") part(show);
