"""From the camera to facts that the referee can use, beside the loop."""
