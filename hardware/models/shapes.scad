// Small shapes that the console and the stand share.

module rounded(size, radius) offset(radius) square(size - 2 * [radius, radius], center = true);

// A box centred in x and y, standing on z = 0.
module block(size) translate([-size.x / 2, -size.y / 2, 0]) cube(size);

module at(points) for (point = points) translate(point) children();

module mirrored() { children(); mirror([1, 0, 0]) children(); }

module up(height) translate([0, 0, height]) children();

function corners(spacing) = [for (x = [-1, 1], y = [-1, 1]) [x * spacing.x, y * spacing.y] / 2];
