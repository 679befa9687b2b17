"""What the random walks type and paste."""

VALUES = [
    "0",
    "1",
    "1e-300",
    "0.5",
    "1/3",
    "25%",
    "2",
    "3",
    "-1",
    "",
    " ",
    "x",
    "<s>",
    "Sunny",
    "0.999999",
]
TEXTS = [
    "",
    "?",
    "? ? ?",
    "walk",
    "walk shop\nclean",
    "HTHHT",
    "红、白、红",
    "1 2 3 3 1",
    "0.5 -2 7",
    "5 5 5 5",
    "(1, 2) (?, 3)",
]
PASTES = [
    "0.9 0.1\n0.2 0.8",
    "[[1, 0], [0, 1]]",
    "0.7 0.4; 0.3 0.6",
    "1 0 0\n0 1 0\n0 0 1",
    "a,b\n1,x",
    "1/2 1/2",
]
SMALL_PRESETS = [
    "weather",
    "boxes",
    "ice_cream",
    "casino",
    "left_to_right",
    "three_coins",
    "two_coins",
    "earthquakes",
    "nile",
]
