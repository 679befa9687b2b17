"""Every refusal. The subclasses carry what the app needs to offer a cure."""


class HMMError(ValueError):
    """Input that cannot be used. The message says what is wrong, where, and what to do."""


class ImpossibleSequenceError(HMMError):
    """The model gives the observations probability 0, from index `step` of `sequence` on."""

    def __init__(self, message: str, step: int = 0, sequence: int = 0) -> None:
        super().__init__(message)
        self.step = step
        self.sequence = sequence


class UnknownSymbolError(HMMError):
    """The observations hold `symbols` that the model does not have."""

    def __init__(self, message: str, symbols: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.symbols = symbols


class RowSumError(HMMError):
    """A row does not sum to 1. `transposed` says that the columns do."""

    def __init__(self, message: str, transposed: bool = False) -> None:
        super().__init__(message)
        self.transposed = transposed
