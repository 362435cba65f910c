# The source of pictures/wiring.png, for WireViz. Pin numbers on the Pi are header positions.
options:
  fontname: DejaVu Sans
  color_mode: full

connectors:
  Pi:
    type: 40-pin header
    show_pincount: false
    pins: [3, 1, 5, 6, 11, 13, 15, 16, 14, 32]
    pinlabels: [GPIO2, 3V3, GPIO3, GND, GPIO17, GPIO27, GPIO22, GPIO23, GND, GPIO12]
  OLED:
    type: 128x64, I2C
    show_pincount: false
    pins: [SDA, VCC, SCL, GND]
    notes: Go by the names on the board
  OK: &button
    type: Button
    show_pincount: false
    pins: [A, B]
  "NO": *button
  UNDO: *button
  MENU: *button
  Buzzer:
    type: Passive piezo
    show_pincount: false
    pins: [plus, minus]
  Resistor:
    style: simple
    type: 330 Ω
  Ground:
    style: simple
    type: Joined in the console

cables:
  Lead:
    type: Flat rainbow cable
    gauge: 28 AWG
    length: 1.5
    colors: [BN, RD, OG, YE, GN, BU, VT, GY, WH, BK]
  Links:
    category: bundle
    type: Short wires
    show_name: false
    show_wirecount: false
    colors: [WH, WH, WH, WH, WH]
  Leg:
    category: bundle
    type: Resistor's leg
    show_name: false
    show_wirecount: false
    colors: [BK]

connections:
  - [Pi: [3, 1, 5, 6], Lead: [1, 2, 3, 4], OLED: [SDA, VCC, SCL, GND]]
  - [Pi: [11], Lead: [5], OK: [A]]
  - [Pi: [13], Lead: [6], "NO": [A]]
  - [Pi: [15], Lead: [7], UNDO: [A]]
  - [Pi: [16], Lead: [8], MENU: [A]]
  - [Pi: [14], Lead: [9], Ground: [1]]
  - [Pi: [32], Lead: [10], Resistor: [1]]
  - [Resistor: [1], Leg: [1], Buzzer: [plus]]
  - [OK: [B], Links: [1], Ground: [1]]
  - ["NO": [B], Links: [2], Ground: [1]]
  - [UNDO: [B], Links: [3], Ground: [1]]
  - [MENU: [B], Links: [4], Ground: [1]]
  - [Buzzer: [minus], Links: [5], Ground: [1]]
