"""The program: joins the devices, the vision and the rules."""
