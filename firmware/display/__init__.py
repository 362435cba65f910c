"""The 128x64 screen: one interface, in `base`, its drivers and the thread that feeds them."""
