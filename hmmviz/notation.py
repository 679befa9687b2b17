"""Numbers as a textbook prints them."""

import math

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LN_10 = math.log(10)


def superscript(whole: int) -> str:
    return str(whole).translate(_SUPERSCRIPTS)


def subscript(whole: int) -> str:
    return str(whole).translate(_SUBSCRIPTS)


def number(value: float, digits: int = 4) -> str:
    """A value to this many significant digits: 0.0804, 1097, 3.1×10⁻⁷."""
    if value == 0 or not math.isfinite(value):
        return {0: "0", math.inf: "∞", -math.inf: "−∞"}.get(value, "undefined")
    if value < 0:
        return "−" + number(-value, digits)
    if not 1e-4 <= value < 1e7:
        return _scientific(math.log10(value), digits)
    return f"{value:.0f}" if value >= 10**digits - 0.5 else f"{value:.{digits}g}"


def from_log(logarithm: float, digits: int = 4) -> str:
    """The number with this logarithm, even far beyond what a float can hold: 1.4×10⁻⁴⁴²."""
    if abs(logarithm) < 700 or not math.isfinite(logarithm):
        return number(math.exp(logarithm), digits)
    return _scientific(logarithm / _LN_10, digits)


def share(logarithm: float, digits: int = 3) -> str:
    """A posterior probability to four places, as books print γ and ξ, unless it is tiny."""
    return f"{math.exp(logarithm):.4f}" if logarithm > -6.9 else from_log(logarithm, digits)


def decimals(value: float, places: int = 4) -> str:
    """A value to a fixed number of places, as log-likelihoods are compared: −13.4900."""
    if not abs(value) < 1e10:
        return number(value)
    return f"{value:z.{places}f}".replace("-", "−")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _scientific(log10: float, digits: int) -> str:
    if abs(log10) > 1e12:  # the logarithm no longer pins down any digit
        return f"10^({number(log10)})"
    exponent = math.floor(log10)
    mantissa = round(10 ** (log10 - exponent), digits - 1)
    if mantissa >= 10:
        mantissa, exponent = 1.0, exponent + 1
    return f"{mantissa:.{digits}g}×10{superscript(exponent)}"
