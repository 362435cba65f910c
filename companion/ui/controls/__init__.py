"""What the four buttons do outside a game: menus, dialogs and the first start."""
