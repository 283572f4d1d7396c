"""The words that a game sorts its sprites by, numbered so that a column can hold them."""

from flipcel.stage.store.parsing import check_kind


class Kinds:
    """Number 0 is for sprites with no kind."""

    def __init__(self) -> None:
        self.names: list[str | None] = [None]
        self._numbers: dict[str | None, int] = {None: 0}

    def number(self, kind: str | None) -> int:
        check_kind(kind)
        if kind not in self._numbers:
            self._numbers[kind] = len(self.names)
            self.names.append(str(kind))
        return self._numbers[kind]
